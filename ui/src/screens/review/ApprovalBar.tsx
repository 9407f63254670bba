import { ArrowDown } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Review } from "@/backend";
import { Button } from "@/components/Button";
import { Checkbox } from "@/components/Toggles";
import { useArmed } from "@/components/useArmed";
import { gap } from "@/plan/rights";
import { isMissing } from "@/settings-form/draft";
import { focusMissingSetting } from "@/settings-form/SettingsForm";
import styles from "./ApprovalBar.module.css";
import { type ReviewFlow, settingPrefix } from "./useReview";

export function ApprovalBar({
  flow,
  review,
  onCancel,
}: {
  flow: ReviewFlow;
  review: Review;
  onCancel: () => void;
}) {
  const { t } = useTranslation();
  const armed = useArmed();

  const { plugins } = review;
  const needsBuild = plugins.some(({ code }) => code.kind === "needs-build");
  const suggested = plugins.some((plugin) => plugin.auto_start);
  const isRemote = plugins.every(({ mode }) => mode === "remote");
  const missing = plugins.flatMap(({ name, config }) =>
    config.filter((setting) =>
      isMissing(setting, flow.draft.get(settingPrefix(review, name) + setting.name)),
    ),
  );
  const install = plugins.some(({ mode }) => mode === "host") ? "installFullAccess" : "install";
  const risks = plugins
    .flatMap((plugin) => {
      const unenforced = gap(plugin);
      return unenforced ? [t(`review.acknowledge.${unenforced}`, { name: plugin.name })] : [];
    })
    .join(" ");
  const accepted = risks === "" || flow.acknowledged === risks;
  return (
    <>
      {risks && (
        <section className={styles.acknowledgement}>
          <Checkbox
            name="acknowledge"
            label={risks}
            isSelected={accepted}
            onChange={(ticked) => flow.setAcknowledged(ticked ? risks : null)}
          />
        </section>
      )}
      {needsBuild ? (
        <div>
          <small>{t("review.buildFirst")}</small>
        </div>
      ) : (
        <Checkbox
          name="auto_start"
          label={t("switch.auto_start.label")}
          description={t(
            `review.${isRemote ? "autoStartRemote" : suggested ? "autoStartSuggested" : "autoStart"}`,
          )}
          isSelected={flow.autoStart}
          onChange={flow.setAutoStart}
        />
      )}
      {missing.length > 0 && !needsBuild && (
        <Button variant="quiet" icon={ArrowDown} onPress={focusMissingSetting}>
          {t("review.missing", { count: missing.length })}
        </Button>
      )}
      <Button onPress={onCancel}>{t("common.cancel")}</Button>
      <Button
        variant="primary"
        isDisabled={!armed || !accepted || !flow.isCurrent || plugins.length === 0}
        onPress={needsBuild ? flow.build : flow.install}
      >
        {t(`review.${needsBuild ? "build" : install}`)}
      </Button>
    </>
  );
}
