import { X } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Decision, RightsChange } from "@/backend";
import { Button } from "@/components/Button";
import { useArmed } from "@/components/useArmed";
import styles from "./Blocked.module.css";
import type { Request } from "./requests";

interface Props {
  request: Request;
  decide: RightsChange<"blocked.decide">;
  /** Its place in a list. The answers wait a moment whenever it moves. */
  place?: number;
  dismissible?: boolean;
}

export function Answers({ request, decide, place, dismissible }: Props) {
  const { t } = useTranslation();
  const armed = useArmed(place);
  const { plugin: name, host } = request;
  const answer = (decision: Decision) => ({
    isDisabled: !armed,
    preventFocusOnPress: true,
    onPress: () => decide.mutate({ name, host, decision }),
  });
  const offered = request.installed ? (["once", "always", "never"] as const) : (["once", "never"] as const);
  return (
    <fieldset className={styles.answers} aria-label={t("blocked.answers", { name: request.title, host })}>
      {request.never ? (
        <Button {...answer("forget")}>{t("blocked.undo")}</Button>
      ) : (
        offered.map((decision) => (
          <Button key={decision} {...answer(decision)}>
            {t(`blocked.${decision}`)}
          </Button>
        ))
      )}
      {dismissible && !request.never && (
        <Button variant="quiet" icon={X} aria-label={t("blocked.dismiss", { host })} {...answer("forget")} />
      )}
    </fieldset>
  );
}
