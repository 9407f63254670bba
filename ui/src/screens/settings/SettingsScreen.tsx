import { useTranslation } from "react-i18next";
import { ClientEntry } from "@/clients/ClientEntry";
import { Page } from "@/components/Layout";
import { SecretStore } from "./SecretStore";
import { TrustedKeys } from "./TrustedKeys";

export function SettingsScreen() {
  const { t } = useTranslation();
  return (
    <Page title={t("settings.title")}>
      <SecretStore />
      <TrustedKeys />
      <ClientEntry />
    </Page>
  );
}
