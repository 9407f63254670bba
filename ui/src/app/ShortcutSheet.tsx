import { useTranslation } from "react-i18next";
import { JUMP_KEY } from "@/blocked/useJumpKey";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { shortcutName } from "@/components/Keys";
import { SCREENS } from "@/navigation";
import styles from "./ShortcutSheet.module.css";

export function ShortcutSheet({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation();
  const anywhere = [
    [t("shortcuts.palette"), shortcutName("K")],
    [t("add.title"), shortcutName("N")],
    [t("shortcuts.paste"), shortcutName("V")],
    [t("shortcuts.filter"), shortcutName("F")],
    [t("shortcuts.held"), JUMP_KEY],
    [t("shortcuts.close"), shortcutName("W")],
    [t("shortcuts.title"), "?"],
  ];
  const screens = SCREENS.map((screen, index) => [
    t(`${screen}.title`),
    shortcutName(String(index + 1)),
    ...(screen === "settings" ? [shortcutName(",")] : []),
  ]);
  const footer = <Button onPress={onClose}>{t("common.close")}</Button>;
  return (
    <Dialog title={t("shortcuts.title")} onClose={onClose} footer={footer}>
      <div className={styles.sheet}>
        <List title={t("palette.section.actions")} rows={anywhere} />
        <List title={t("palette.section.screens")} rows={screens} />
      </div>
    </Dialog>
  );
}

function List({ title, rows }: { title: string; rows: string[][] }) {
  return (
    <section>
      <h3>{title}</h3>
      <dl>
        {rows.map(([label, ...keys]) => (
          <div key={label}>
            <dt>{label}</dt>
            {keys.map((key) => (
              <dd key={key}>
                <kbd>{key}</kbd>
              </dd>
            ))}
          </div>
        ))}
      </dl>
    </section>
  );
}
