import { TriangleAlert } from "lucide-react";
import { useTranslation } from "react-i18next";
import { visible } from "@/text/visible";
import styles from "./Blocked.module.css";
import type { Request } from "./requests";

/** Who wants to reach what. A plugin chooses its own title, so that is cut short and the host never is. */
export function Question({ request }: { request: Request }) {
  const { t } = useTranslation();
  return (
    <div className={styles.question}>
      <p>
        <strong title={request.plugin}>{request.title}</strong>{" "}
        {t(request.never ? "blocked.mayNever" : "blocked.wants")} <code>{visible(request.host)}</code>
      </p>
      {request.private && !request.never && (
        <small className={styles.private}>
          <TriangleAlert aria-hidden />
          {t("blocked.private")}
        </small>
      )}
    </div>
  );
}
