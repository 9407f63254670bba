import { Circle, CircleCheck, CirclePause, OctagonAlert, TriangleAlert } from "lucide-react";
import { useTranslation } from "react-i18next";
import { type ApiError, useMethod } from "@/backend";
import { ArmedButton } from "@/components/ArmedButton";
import { Button } from "@/components/Button";
import { CodeBlock } from "@/components/CodeBlock";
import { Disclosure } from "@/components/Disclosure";
import { ErrorNotice } from "@/components/ErrorNotice";
import group from "@/components/Group.module.css";
import { Section, Stack } from "@/components/Layout";
import { Sentence } from "@/components/Sentence";
import { Spinner } from "@/components/Spinner";
import { useNavigation } from "@/navigation";
import { RightList } from "@/plan/RightList";
import { rightOf } from "@/plan/rights";
import { obstacleInError } from "@/secrets/obstacle";
import { needsUser } from "@/status/StateBadge";
import { splitMessage } from "@/text/message";
import { say } from "@/text/service";
import { describeStep } from "@/text/steps";
import styles from "./OutcomeRow.module.css";
import type { Outcome } from "./useOutcomes";
import type { ReviewFlow } from "./useReview";

const LOOKS = {
  waiting: { tone: "neutral", Icon: Circle },
  running: { tone: "accent", Icon: Spinner },
  stopped: { tone: "neutral", Icon: CirclePause },
  succeeded: { tone: "good", Icon: CircleCheck },
  "needs-sign-in": { tone: "caution", Icon: TriangleAlert },
  failed: { tone: "danger", Icon: OctagonAlert },
};

export function OutcomeRow({ flow, name, outcome }: { flow: ReviewFlow; name: string; outcome: Outcome }) {
  const { t } = useTranslation();
  const { signIn } = useNavigation();
  const { purpose, outcomes } = flow;
  const { kind } = outcome;
  const isIdle = !outcomes.isBusy;
  const latest = useMethod("plugin.list", {}).data?.find((plugin) => plugin.name === name);
  const plugin = outcome.kind === "succeeded" ? (latest ?? outcome.plugin) : null;
  const isStuck = plugin !== null && needsUser(plugin.state);
  const error = outcome.kind === "failed" ? outcome.error : null;
  const obstacle = error && obstacleInError(error);
  const mayNeedRights = outcome.kind === "failed" && outcome.mayNeedRights;
  const refused = outcome.kind === "failed" ? outcome.refused : [];

  const describe = () => {
    if (kind === "running") return [describeStep(outcomes.step, t)];
    if (kind === "waiting" || kind === "stopped") return [t(`outcome.${kind}`)];
    if (kind === "needs-sign-in") return [t("adopt.signInFirst")];
    if (kind === "failed")
      return [
        t(`${purpose}.failed`),
        obstacle && t(`secrets.dialog.${obstacle}.title`),
        mayNeedRights && t("adopt.mayNeedRights"),
      ];
    const state =
      plugin &&
      (isStuck
        ? say(splitMessage(plugin.reason).headline)
        : t("plugins.tools", { count: plugin.tool_count }));
    return [t(`${purpose}.succeeded`), state];
  };
  const widen = () => {
    flow.setRetrying(name);
    flow.revise(name, { unconfined: true });
  };
  const { tone, Icon } = LOOKS[isStuck ? "needs-sign-in" : kind];
  return (
    <li className={`${group.item} ${styles.row}`} data-tone={tone}>
      <Icon aria-hidden />
      <div className={group.text}>
        <strong>{name}</strong>
        <small>
          <Sentence text={describe().filter(Boolean).join(" · ")} />
        </small>
      </div>
      {isIdle && (kind === "needs-sign-in" || plugin?.state === "needs-sign-in") && (
        <Button
          variant="primary"
          aria-label={t("outcome.signInNamed", { name })}
          onPress={() => signIn(name, () => kind === "needs-sign-in" && outcomes.resume([name]))}
        >
          {t("outcome.signIn")}
        </Button>
      )}
      {isIdle && mayNeedRights && (
        <Button aria-label={t("adopt.widenNamed", { name })} onPress={widen}>
          {t("adopt.widen")}
        </Button>
      )}
      {isIdle && (kind === "failed" || kind === "stopped") && (
        <Button aria-label={t("outcome.againNamed", { name })} onPress={() => flow.setRetrying(name)}>
          {t("outcome.again")}
        </Button>
      )}
      {error && !obstacle && (
        <div className={styles.error}>
          <Stack gap="tight">
            <Failure error={error} />
            {isIdle && refused.length > 0 && (
              <Section
                title={t("refusedStart.title")}
                action={
                  <ArmedButton
                    aria-label={t("refusedStart.allowNamed", { name })}
                    onPress={() => outcomes.allow(name, refused)}
                  >
                    {t("refusedStart.allow")}
                  </ArmedButton>
                }
              >
                <RightList rights={refused.map(rightOf)} />
              </Section>
            )}
          </Stack>
        </div>
      )}
    </li>
  );
}

/** The program's output is folded, so that one failure does not push the other outcomes out of sight. */
function Failure({ error }: { error: ApiError }) {
  const { t } = useTranslation();
  const { headline, output } = splitMessage(error.message);
  return (
    <Stack gap="tight">
      <ErrorNotice error={{ ...error, message: headline }} />
      {output && (
        <Disclosure title={t("outcome.output")}>
          <CodeBlock text={output} />
        </Disclosure>
      )}
    </Stack>
  );
}
