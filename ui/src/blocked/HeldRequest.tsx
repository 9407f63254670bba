import { ShieldQuestionMark } from "lucide-react";
import { VisuallyHidden } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { useAttention, useChange } from "@/backend";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/ErrorNotice";
import { Answers } from "./Answers";
import styles from "./Blocked.module.css";
import { Question } from "./Question";
import { useRequests } from "./requests";
import { JUMP_KEY, useJumpKey } from "./useJumpKey";

/** The connection that the service is holding for an answer, above every screen and dialog. */
export function HeldRequest() {
  const { t } = useTranslation();
  const decide = useChange("blocked.decide");
  const [request, ...others] = useRequests().filter(({ waiting, never }) => waiting && !never);
  const card = useJumpKey(request?.key);
  useAttention(request !== undefined);
  const spoken = request && [
    t("blocked.announcement", { name: request.title, host: request.host, key: JUMP_KEY }),
    request.private ? t("blocked.private") : "",
  ];

  return (
    // The attribute keeps an open dialog from making this inert.
    <div className={styles.layer} data-react-aria-top-layer>
      <VisuallyHidden aria-live="assertive" aria-atomic>
        {spoken?.join(" ")}
      </VisuallyHidden>
      {decide.error && (
        <div className={styles.card}>
          <ErrorNotice
            error={decide.error}
            action={<Button onPress={decide.reset}>{t("common.close")}</Button>}
          />
        </div>
      )}
      {request && (
        <section
          key={request.key}
          ref={card}
          tabIndex={-1}
          aria-label={t("blocked.held")}
          className={styles.card}
        >
          <div className={styles.heading}>
            <ShieldQuestionMark aria-hidden />
            <h2>{t("blocked.held")}</h2>
            {others.length > 0 && <Badge>{t("blocked.others", { count: others.length })}</Badge>}
            <kbd aria-hidden>{JUMP_KEY}</kbd>
          </div>
          <Question request={request} />
          <small>{t(request.installed ? "blocked.onceNote" : "blocked.trialNote")}</small>
          <Answers request={request} decide={decide} />
        </section>
      )}
    </div>
  );
}
