import { TriangleAlert } from "lucide-react";
import { useTranslation } from "react-i18next";
import { phrase, Words } from "@/plan/phrase";
import styles from "./Blocked.module.css";
import type { Request } from "./requests";
import { cautions, wish } from "./wording";

/** Who wants what. A plugin chooses its own title, so that is cut short and a host or a path never is. */
export function Question({ request }: { request: Request }) {
  const { t } = useTranslation();
  return (
    <div className={styles.question}>
      <p>
        <strong title={request.plugin}>{request.title}</strong> <Words phrase={wish(t, request)} />
      </p>
      {request.project && !request.never && (
        <small className={styles.project}>
          <Words phrase={phrase((project) => t("blocked.inProject", { project }), request.project)} />
        </small>
      )}
      {cautions(t, request).map((caution) => (
        <small key={caution} className={styles.caution}>
          <TriangleAlert aria-hidden />
          {caution}
        </small>
      ))}
    </div>
  );
}
