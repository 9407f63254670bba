import { PackageOpen } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useDragging } from "@/backend";
import { EmptyState } from "@/components/EmptyState";
import styles from "./Opening.module.css";

export function DropOverlay() {
  const { t } = useTranslation();
  if (!useDragging()) return null;
  return (
    <div className={styles.drop}>
      <div>
        <EmptyState icon={PackageOpen} title={t("drop.title")} text={t("drop.text")} />
      </div>
    </div>
  );
}
