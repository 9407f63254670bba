import { useTranslation } from "react-i18next";
import { Page } from "@/components/Layout";
import { Catalogs } from "./Catalogs";
import { Desktop } from "./Desktop";
import { Diagnostics } from "./Diagnostics";
import { Policies } from "./Policies";
import { SandboxCheck } from "./SandboxCheck";
import { SecretStore } from "./SecretStore";
import { Setup } from "./Setup";
import { TrustedKeys } from "./TrustedKeys";
import { UpdateSchedule } from "./UpdateSchedule";

export function SettingsScreen() {
  const { t } = useTranslation();
  return (
    <Page title={t("settings.title")}>
      <Desktop />
      <SandboxCheck />
      <SecretStore />
      <TrustedKeys />
      <Catalogs />
      <UpdateSchedule />
      <Policies />
      <Setup />
      <Diagnostics />
    </Page>
  );
}
