import { useTranslation } from "react-i18next";
import type { InstallScript } from "@/backend";
import { Facts } from "@/components/Facts";
import { Section } from "@/components/Layout";
import { Checkbox } from "@/components/Toggles";

interface Props {
  scripts: InstallScript[];
  allowed: boolean;
  onChange: (allowed: boolean) => void;
}

export function InstallScripts({ scripts, allowed, onChange }: Props) {
  const { t } = useTranslation();
  return (
    <Section title={t("review.scripts.title")}>
      <Facts
        facts={scripts.map((script) => [
          `${script.package} ${script.version} · ${script.event}`,
          script.command,
        ])}
      />
      <Checkbox
        label={t("review.scripts.allow")}
        description={t("review.scripts.text")}
        isSelected={allowed}
        onChange={onChange}
      />
    </Section>
  );
}
