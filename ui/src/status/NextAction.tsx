import type { PluginSummary, Task } from "@/backend";
import { Button } from "@/components/Button";
import { t } from "@/i18n";
import { useNavigation } from "@/navigation";
import { UnlockButton } from "@/secrets/UnlockButton";
import { attentionOf, signInDemand } from "./attention";
import { ReviewAgain } from "./NewReview";
import { ReviewTools, ReviewUpdate } from "./ReviewButtons";
import { SignInAgain } from "./SignInAgain";

/** The one thing that a plugin needs from the user, if anything. */
export function NextAction({ plugin, task }: { plugin: PluginSummary; task: Task }) {
  const { go, signIn } = useNavigation();
  const { name, state, mode } = plugin;
  switch (state) {
    case "needs-setup":
      return (
        <Button onPress={() => go({ screen: "plugin", name, tab: "settings" })}>{t("action_set_up")}</Button>
      );
    case "needs-sign-in":
      return <Button onPress={() => signIn(name)}>{t("accounts_connect")}</Button>;
    case "locked":
      return <UnlockButton />;
    case "failed":
      return (
        <Button
          isPending={task.running === "plugin.restart"}
          onPress={() => task.run("plugin.restart", { name })}
        >
          {t(mode === "remote" ? "remote_action_restart" : "action_restart")}
        </Button>
      );
    case "restarting":
      return <Button onPress={() => go({ screen: "plugin", name, tab: "logs" })}>{t("action_logs")}</Button>;
    default:
      if (attentionOf(plugin, "tools-changed")) return <ReviewTools name={name} />;
      if (signInDemand(plugin)) return <SignInAgain name={name} />;
      if (attentionOf(plugin, "new-review")) return <ReviewAgain name={name} />;
      return attentionOf(plugin, "update") ? <ReviewUpdate name={name} /> : null;
  }
}
