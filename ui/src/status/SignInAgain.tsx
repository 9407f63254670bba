import { useTranslation } from "react-i18next";
import { Button } from "@/components/Button";
import { useNavigation } from "@/navigation";

/** Not "Reconnect": beside a remote plugin that word restarts its connection. */
export function SignInAgain({ name }: { name: string }) {
  const { t } = useTranslation();
  const { signIn } = useNavigation();
  return <Button onPress={() => signIn(name)}>{t("action.signIn")}</Button>;
}
