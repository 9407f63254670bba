import { X } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Decision, RightsChange } from "@/backend";
import { Button } from "@/components/Button";
import { useArmed } from "@/components/useArmed";
import { useNavigation } from "@/navigation";
import { pathPhrase, plainText } from "@/plan/phrase";
import styles from "./Blocked.module.css";
import type { Request } from "./requests";
import { markSeen } from "./seen";
import { wish } from "./wording";

interface Props {
  request: Request;
  decide: RightsChange<"blocked.decide">;
  /** Its place in a list. The answers wait a moment whenever it moves. */
  place?: number;
  dismissible?: boolean;
}

function offered({ installed, project, gone }: Request): Exclude<Decision, "forget">[] {
  if (gone) return ["always", "never"];
  if (!installed) return ["once", "never"];
  return project ? ["once", "project", "always", "never"] : ["once", "always", "never"];
}

export function Answers({ request, decide, place, dismissible }: Props) {
  const { t } = useTranslation();
  const { reviewTools } = useNavigation();
  const armed = useArmed(place);
  const { plugin: name, kind, target } = request;
  const answer = (decision: Decision) => ({
    isDisabled: !armed,
    preventFocusOnPress: true,
    onPress: () => decide.mutate({ name, kind, target, decision }),
  });
  const review = () => {
    markSeen([request.key]);
    reviewTools(name);
  };
  const dismiss = plainText(pathPhrase(t, (place) => t("blocked.dismiss", { target: place }), target));
  return (
    <fieldset className={styles.answers} aria-label={`${request.title} ${plainText(wish(t, request))}`}>
      {request.never ? (
        <Button {...answer("forget")}>{t("blocked.undo")}</Button>
      ) : kind === "tool" ? (
        <Button onPress={review}>{t("action.reviewTools")}</Button>
      ) : (
        <>
          {offered(request).map((decision) => (
            <Button key={decision} {...answer(decision)}>
              {t(request.gone && decision === "always" ? "blocked.makeEmpty" : `blocked.${decision}`)}
            </Button>
          ))}
          {dismissible && <Button variant="quiet" icon={X} aria-label={dismiss} {...answer("forget")} />}
        </>
      )}
    </fieldset>
  );
}
