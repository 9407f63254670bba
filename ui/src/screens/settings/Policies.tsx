import { useTranslation } from "react-i18next";
import { type Policy, useMethod } from "@/backend";
import { Facts } from "@/components/Facts";
import { Card, Section, Stack } from "@/components/Layout";
import { Notice } from "@/components/Notice";
import { say } from "@/text/service";
import { visibleLines } from "@/text/visible";

/** Absent where no administrator has set any rule. */
export function Policies() {
  const { t } = useTranslation();
  const files = useMethod("policy.list", {}).data;
  if (!files?.length) return null;
  return (
    <Section title={t("policy.title")} description={t("policy.text")}>
      {files.map(({ path, policy, problem }) =>
        policy ? (
          <Rules key={path} path={path} policy={policy} />
        ) : (
          <Notice
            key={path}
            tone="danger"
            message={t("policy.unreadable", { path })}
            hint={say(problem ?? "")}
          />
        ),
      )}
    </Section>
  );
}

function Rules({ path, policy }: { path: string; policy: Policy }) {
  const { t } = useTranslation();
  const allowed = (list: string[] | null) =>
    list?.length ? list : { words: t(list ? "policy.none" : "policy.any") };
  return (
    <Card>
      <Stack gap="tight">
        {policy.message && <p>{visibleLines(policy.message)}</p>}
        <Facts
          facts={[
            [
              t("policy.signatures"),
              { words: t(policy.require_signatures ? "policy.required" : "common.optional") },
            ],
            [
              t("policy.unconfined"),
              { words: t(policy.forbid_host_mode ? "policy.refused" : "policy.allowed") },
            ],
            [t("policy.keys"), allowed(policy.allowed_keys)],
            [t("policy.catalogs"), allowed(policy.allowed_catalogs)],
            [t("policy.file"), path],
          ]}
        />
      </Stack>
    </Card>
  );
}
