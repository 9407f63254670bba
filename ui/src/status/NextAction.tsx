import { useTranslation } from "react-i18next";
import type { PluginSummary, Task } from "@/backend";
import { Button } from "@/components/Button";
import { useNavigation } from "@/navigation";
import { UnlockButton } from "@/secrets/UnlockButton";
import { attentionOf, signInDemand } from "./attention";
import { ReviewAgain } from "./NewReview";
import { ReviewTools, ReviewUpdate } from "./ReviewButtons";
import { SignInAgain } from "./SignInAgain";

/** The one thing that a plugin needs from the user, if anything. */
export function NextAction({ plugin, task }: { plugin: PluginSummary; task: Task }) {
  const { t } = useTranslation();
  const { go, signIn } = useNavigation();
  const { name, state, mode } = plugin;
  switch (state) {
    case "needs-setup":
      return (
        <Button onPress={() => go({ screen: "plugin", name, tab: "settings" })}>{t("action.setUp")}</Button>
      );
    case "needs-sign-in":
      return <Button onPress={() => signIn(name)}>{t("accounts.connect")}</Button>;
    case "locked":
      return <UnlockButton />;
    case "failed":
      return (
        <Button
          isPending={task.running === "plugin.restart"}
          onPress={() => task.run("plugin.restart", { name })}
        >
          {t(mode === "remote" ? "remoteAction.restart" : "action.restart")}
        </Button>
      );
    case "restarting":
      return <Button onPress={() => go({ screen: "plugin", name, tab: "logs" })}>{t("action.logs")}</Button>;
    default:
      if (attentionOf(plugin, "tools-changed")) return <ReviewTools name={name} />;
      if (signInDemand(plugin)) return <SignInAgain name={name} />;
      if (attentionOf(plugin, "new-review")) return <ReviewAgain name={name} />;
      return attentionOf(plugin, "update") ? <ReviewUpdate name={name} /> : null;
  }
}
