import { useTranslation } from "react-i18next";
import type { PluginSummary } from "@/backend";
import { Button } from "@/components/Button";
import { useNavigation } from "@/navigation";

/** Why a plugin that works otherwise wants a sign-in, such as for more scopes. */
export function signInDemand({ state, attention }: PluginSummary): string | undefined {
  return state === "needs-sign-in" ? undefined : attention.find(({ kind }) => kind === "sign-in")?.message;
}

/** Not "Reconnect": beside a remote plugin that word restarts its connection. */
export function SignInAgain({ name }: { name: string }) {
  const { t } = useTranslation();
  const { signIn } = useNavigation();
  return <Button onPress={() => signIn(name)}>{t("action.signIn")}</Button>;
}
