import { Braces, Globe, Library, Link, Package, ShieldCheck } from "lucide-react";
import { type LinkPreview, useMethod } from "@/backend";
import { ArmedButton } from "@/components/ArmedButton";
import { Badge } from "@/components/Badge";
import { Dialog } from "@/components/Dialog";
import { ErrorNotice } from "@/components/ErrorNotice";
import group from "@/components/Group.module.css";
import { Loaded } from "@/components/Loaded";
import { t } from "@/i18n";
import { visible } from "@/text/visible";

const ICONS = { catalog: Library, package: Package, url: Link, inline: Braces };

interface Props {
  link: string;
  /** How many more reviews are queued. */
  waiting: number;
  onAgree: () => void;
  onClose: () => void;
}

/** Any web page can open a link, so nothing is fetched for one until the user says so. */
export function LinkConsent({ link, waiting, onAgree, onClose }: Props) {
  // The preview is not cached, since a link may hold a key.
  const preview = useMethod("link.preview", { link }, { live: true });
  const aside = waiting > 0 && <Badge>{t("review_waiting", { count: waiting })}</Badge>;

  if (preview.error && !preview.data) {
    return (
      <Dialog key="refused" title={t("install_link_refused")} aside={aside} onClose={onClose}>
        <ErrorNotice error={preview.error} />
        <small>{t("install_link_nothing_fetched")}</small>
      </Dialog>
    );
  }
  const confirm = preview.data !== undefined && (
    <ArmedButton onPress={onAgree}>{t("common_continue")}</ArmedButton>
  );
  return (
    <Dialog key="asking" title={t("install_link_title")} aside={aside} onClose={onClose} action={confirm}>
      <p>{t("install_link_text")}</p>
      <Loaded query={preview}>{(shown) => <Consequences {...shown} />}</Loaded>
    </Dialog>
  );
}

function Consequences({ kind, subject, host }: LinkPreview) {
  const Icon = ICONS[kind];
  return (
    <ul className={group.group}>
      <li className={group.item}>
        <Icon aria-hidden />
        <div className={group.text}>
          <small>{t(`install_link_kind_${kind}`)}</small>
          <code>{visible(subject)}</code>
        </div>
      </li>
      <li className={group.item}>
        <Globe aria-hidden />
        <div className={group.text}>
          <small>{t(host ? "install_link_contacts" : "install_link_may_contact")}</small>
          {host ? <code>{visible(host)}</code> : <strong>{t(`install_link_host_of_${kind}`)}</strong>}
        </div>
      </li>
      <li className={group.item} data-tone="good">
        <ShieldCheck aria-hidden />
        <div className={group.text}>
          <strong>{t("install_link_not_yet")}</strong>
          <small>{t("install_link_next")}</small>
        </div>
      </li>
    </ul>
  );
}
