import { PackageOpen } from "lucide-react";
import { useDragging } from "@/backend";
import { EmptyState } from "@/components/EmptyState";
import { t } from "@/i18n";
import styles from "./Opening.module.css";

export function DropOverlay() {
  if (!useDragging()) return null;
  return (
    <div className={styles.drop}>
      <div>
        <EmptyState icon={PackageOpen} title={t("drop_title")} text={t("drop_text")} />
      </div>
    </div>
  );
}
