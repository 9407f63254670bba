import type { Offer, PluginReview } from "@/backend";
import { Facts } from "@/components/Facts";
import { Section } from "@/components/Layout";
import { Checkbox } from "@/components/Toggles";
import { t } from "@/i18n";
import { visible } from "@/text/visible";

interface Props {
  plugin: PluginReview;
  /** Takes the id of every offer that is to be ticked. */
  onAccept: (offers: string[]) => void;
}

/** What the server has without Plugyard: the data that is copied, and what it gets only by a tick. */
export function EarlierState({ plugin: { carried, offers }, onAccept }: Props) {
  const ticked = offers.filter(({ accepted }) => accepted).map(({ id }) => id);
  return (
    <>
      {offers.length > 0 && (
        <Section title={t("review_offers_title")} description={t("review_offers_text")}>
          {offers.map((offer) => (
            <Checkbox
              key={offer.id}
              label={t(`review_offers_${kindOf(offer)}`, { target: visible(offer.id) })}
              description={t(`review_offers_${noteOf(offer)}`)}
              isSelected={offer.accepted}
              onChange={(on) => onAccept(on ? [...ticked, offer.id] : ticked.filter((id) => id !== offer.id))}
            />
          ))}
        </Section>
      )}
      {carried.length > 0 && (
        <Section title={t("review_carried_title")} description={t("review_carried_text")}>
          <Facts facts={[[t("review_carried_from"), carried.map(({ from }) => from)]]} />
        </Section>
      )}
    </>
  );
}

function kindOf({ permission }: Offer) {
  if (!permission) return "variable";
  return "write" in permission ? "write" : "read";
}

function noteOf({ permission, is_sensitive }: Offer) {
  if (!permission) return "secret";
  return is_sensitive ? "credentials" : "unknown";
}
