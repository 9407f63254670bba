import { X } from "lucide-react";
import type { Decision, PermissionChange } from "@/backend";
import { Button } from "@/components/Button";
import { useArmed } from "@/components/useArmed";
import { t } from "@/i18n";
import { useNavigation } from "@/navigation";
import { pathPhrase, plainText } from "@/plan/phrase";
import styles from "./Blocked.module.css";
import type { Request } from "./requests";
import { markSeen } from "./seen";
import { wish } from "./wording";

interface Props {
  request: Request;
  decide: PermissionChange<"blocked.decide">;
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
  const dismiss = plainText(pathPhrase((place) => t("blocked_dismiss", { target: place }), target));
  return (
    <fieldset className={styles.answers} aria-label={`${request.title} ${plainText(wish(request))}`}>
      {request.never ? (
        <Button {...answer("forget")}>{t("blocked_undo")}</Button>
      ) : kind === "tool" ? (
        <Button onPress={review}>{t("action_review_tools")}</Button>
      ) : (
        <>
          {offered(request).map((decision) => (
            <Button key={decision} {...answer(decision)}>
              {t(request.gone && decision === "always" ? "blocked_make_empty" : `blocked_${decision}`)}
            </Button>
          ))}
          {dismissible && <Button variant="quiet" icon={X} aria-label={dismiss} {...answer("forget")} />}
        </>
      )}
    </fieldset>
  );
}
