import type { InstallScript } from "@/backend";
import { Facts } from "@/components/Facts";
import { Section } from "@/components/Layout";
import { Checkbox } from "@/components/Toggles";
import { t } from "@/i18n";

interface Props {
  scripts: InstallScript[];
  /** The review has other plugins, and one choice covers them all. */
  isShared: boolean;
  allowed: boolean;
  onChange: (allowed: boolean) => void;
}

export function InstallScripts({ scripts, isShared, allowed, onChange }: Props) {
  return (
    <Section title={t("review_scripts_title")}>
      <Facts
        facts={scripts.map((script) => [
          `${script.package} ${script.version} · ${script.event}`,
          script.command,
        ])}
      />
      <Checkbox
        label={t(isShared ? "review_scripts_allow_all" : "review_scripts_allow")}
        description={t("review_scripts_text")}
        isSelected={allowed}
        onChange={onChange}
      />
    </Section>
  );
}
