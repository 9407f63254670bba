import { Fragment, type ReactNode } from "react";
import { type PluginSummary, useMethod } from "@/backend";
import { ConnectOffer } from "@/clients/ConnectOffer";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { NextStep } from "@/components/NextStep";
import { Notice } from "@/components/Notice";
import { t } from "@/i18n";
import { useNavigation } from "@/navigation";
import { ToolsChangedNotice } from "@/status/ReviewButtons";
import { needsUser } from "@/status/StateBadge";
import { headlineOf } from "@/text/message";
import { displayName } from "@/text/names";

interface Props {
  plugins: PluginSummary[];
  aside: ReactNode;
  onClose: () => void;
}

const needsSignIn = ({ state }: PluginSummary) => state === "needs-sign-in";

export function InstalledDialog({ plugins: installed, aside, onClose }: Props) {
  const { go } = useNavigation();
  // The sign-in happens above this dialog, which then goes on to the client's entry.
  const latest = useMethod("plugin.list", {}).data;
  const plugins = installed.map(
    (plugin) => (needsSignIn(plugin) && latest?.find(({ name }) => name === plugin.name)) || plugin,
  );
  const [first] = plugins;
  const open = ({ name, state }: PluginSummary) => {
    go({ screen: "plugin", name, tab: state === "needs-setup" ? "settings" : "overview" });
    onClose();
  };
  const footer = (
    <>
      {first && <Button onPress={() => open(first)}>{t("review_open_plugin")}</Button>}
      <Button onPress={onClose}>{t("common_done")}</Button>
    </>
  );
  return (
    <Dialog wide title={t("review_installed")} aside={aside} onClose={onClose} footer={footer}>
      {plugins.map((plugin) => (
        <Fragment key={plugin.name}>
          <Outcome plugin={plugin} />
          <ToolsChangedNotice plugin={latest?.find(({ name }) => name === plugin.name) ?? plugin} />
        </Fragment>
      ))}
      {!plugins.every(needsSignIn) && <ConnectOffer />}
    </Dialog>
  );
}

function Outcome({ plugin }: { plugin: PluginSummary }) {
  const { signIn } = useNavigation();
  const name = displayName(plugin);
  if (needsSignIn(plugin)) {
    const connect = (
      <Button variant="primary" onPress={() => signIn(plugin.name)}>
        {t("accounts_connect")}
      </Button>
    );
    return (
      <Notice
        tone="accent"
        message={t("sign_in_installed", { name })}
        hint={t("sign_in_installed_hint")}
        action={connect}
      />
    );
  }
  return needsUser(plugin.state) ? (
    <Notice
      tone="caution"
      message={t("review_installed_waiting", { name })}
      hint={[headlineOf(plugin.reason), plugin.next_step]}
      action={<NextStep step={plugin.next_step} />}
    />
  ) : (
    <Notice tone="good" message={t("review_installed_ready", { name, count: plugin.tool_count })} />
  );
}
