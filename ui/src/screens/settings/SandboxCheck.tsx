import { Check, RefreshCw, ShieldAlert, ShieldCheck, X } from "lucide-react";
import { useMethod } from "@/backend";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { CodeBlock } from "@/components/CodeBlock";
import styles from "@/components/Group.module.css";
import { Section, Stack } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { t } from "@/i18n";
import { Shortfalls } from "@/plan/Shortfalls";
import { formatClock } from "@/text/format";
import { say } from "@/text/message";

export function SandboxCheck() {
  const check = useMethod("sandbox.check", {});
  const time = formatClock(check.dataUpdatedAt);
  return (
    <Section title={t("sandbox_title")} description={t("sandbox_text")}>
      <Loaded query={check} rows={1}>
        {(protection) => {
          const { mechanism, enforced, limits, cause, fix } = protection;
          return (
            <div className={styles.group}>
              <div className={styles.item}>
                {enforced.files && enforced.network ? (
                  <ShieldCheck aria-hidden />
                ) : (
                  <ShieldAlert aria-hidden />
                )}
                <div className={styles.text} role="status">
                  <div className={styles.words}>
                    <strong>{t(`sandbox_mechanism_${mechanism}`)}</strong>
                    {(["files", "network"] as const).map((kind) => (
                      <Badge
                        key={kind}
                        tone={enforced[kind] ? "good" : "caution"}
                        icon={enforced[kind] ? Check : X}
                      >
                        {t(`sandbox_${kind}_${enforced[kind] ? "on" : "off"}`)}
                      </Badge>
                    ))}
                  </div>
                  <small>{t("sandbox_checked", { time })}</small>
                </div>
                <Button icon={RefreshCw} isPending={check.isFetching} onPress={() => check.refetch()}>
                  {t("sandbox_again")}
                </Button>
              </div>
              {(limits.length > 0 || cause || fix) && (
                <div className={styles.details}>
                  <Stack gap="tight">
                    <Shortfalls protection={protection} />
                    {cause && (
                      <>
                        <small>{t("sandbox_cause")}</small>
                        <CodeBlock text={say(cause)} />
                      </>
                    )}
                  </Stack>
                </div>
              )}
            </div>
          );
        }}
      </Loaded>
    </Section>
  );
}
