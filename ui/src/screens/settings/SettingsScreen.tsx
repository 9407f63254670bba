import { useTranslation } from "react-i18next";
import { ClientEntry } from "@/clients/ClientEntry";
import { Page } from "@/components/Layout";
import { SandboxCheck } from "./SandboxCheck";
import { SecretStore } from "./SecretStore";
import { TrustedKeys } from "./TrustedKeys";

export function SettingsScreen() {
  const { t } = useTranslation();
  return (
    <Page title={t("settings.title")}>
      <SandboxCheck />
      <SecretStore />
      <TrustedKeys />
      <ClientEntry />
    </Page>
  );
}
