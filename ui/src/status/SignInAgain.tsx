import { Button } from "@/components/Button";
import { t } from "@/i18n";
import { useNavigation } from "@/navigation";

/** Not "Reconnect": beside a remote plugin that word restarts its connection. */
export function SignInAgain({ name }: { name: string }) {
  const { signIn } = useNavigation();
  return <Button onPress={() => signIn(name)}>{t("action_sign_in")}</Button>;
}
