import { TriangleAlert } from "lucide-react";
import { t } from "@/i18n";
import { phrase, Words } from "@/plan/phrase";
import styles from "./Blocked.module.css";
import type { Request } from "./requests";
import { cautions, wish } from "./wording";

/** Who wants what. A plugin chooses its own title, so that is cut short and a host or a path never is. */
export function Question({ request }: { request: Request }) {
  return (
    <div className={styles.question}>
      <p>
        <strong title={request.plugin}>{request.title}</strong> <Words phrase={wish(request)} />
      </p>
      {request.project && !request.never && (
        <small className={styles.project}>
          <Words phrase={phrase((project) => t("blocked_in_project", { project }), request.project)} />
        </small>
      )}
      {cautions(request).map((caution) => (
        <small key={caution} className={styles.caution}>
          <TriangleAlert aria-hidden />
          {caution}
        </small>
      ))}
    </div>
  );
}
