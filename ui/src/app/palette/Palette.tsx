import { Search } from "lucide-react";
import { type KeyboardEvent, useMemo, useState } from "react";
import {
  Autocomplete,
  Dialog,
  Header,
  Input,
  Menu,
  MenuItem,
  MenuSection,
  Modal,
  ModalOverlay,
  TextField,
} from "react-aria-components";
import { useMethod } from "@/backend";
import { hasCommandKey, Keys } from "@/components/Keys";
import { t } from "@/i18n";
import { useLanguage } from "@/i18n/LanguageProvider";
import { useNavigation } from "@/navigation";
import { useUpdateCheck } from "@/screens/plugins/useUpdateCheck";
import { StateBadge } from "@/status/StateBadge";
import { type Command, catalogCommand, generalCommands, type Means, pluginCommands } from "./commands";
import styles from "./Palette.module.css";
import { rank } from "./rank";

/** Many plugins give thousands of commands. Typing finds the rest sooner than scrolling would. */
const MOST_SHOWN = 30;

export function Palette({ onClose }: { onClose: () => void }) {
  const language = useLanguage();
  const navigation = useNavigation();
  const plugins = useMethod("plugin.list", {}).data;
  const { checkUpdates } = useUpdateCheck();
  const [query, setQuery] = useState("");

  const means = useMemo<Means>(() => ({ ...navigation, checkUpdates }), [navigation, checkUpdates]);
  const all = useMemo(
    () => [...generalCommands(means), ...(plugins ?? []).flatMap((plugin) => pluginCommands(plugin, means))],
    [means, plugins, language],
  );
  const found = rank(all, query);
  const shown = found.slice(0, MOST_SHOWN);
  if (query.trim()) shown.push(catalogCommand(query.trim(), means));
  // The section of the best match comes first.
  const sections = [...new Set(shown.map(({ section }) => section))];

  const perform = (id: unknown) => {
    onClose();
    shown.find((command) => command.id === id)?.run();
  };
  const closeOnShortcut = ({ nativeEvent: event }: KeyboardEvent) => {
    if (hasCommandKey(event) && event.key === "k" && !event.repeat) onClose();
  };
  return (
    <ModalOverlay isOpen isDismissable onOpenChange={onClose} className={styles.overlay}>
      <Modal className={styles.modal}>
        <Dialog aria-label={t("shortcuts_palette")} className={styles.dialog}>
          <Autocomplete inputValue={query} onInputChange={setQuery}>
            <TextField aria-label={t("palette_placeholder")} autoFocus className={styles.field}>
              <Search aria-hidden />
              <Input
                role="combobox"
                aria-expanded
                aria-haspopup="menu"
                placeholder={t("palette_placeholder")}
                onKeyDownCapture={closeOnShortcut}
              />
            </TextField>
            <Menu
              aria-label={t("palette_results")}
              className={styles.menu}
              onAction={perform}
              autoFocus="first"
            >
              {sections.map((section) => (
                <MenuSection key={section} id={section}>
                  <Header className={styles.heading}>{t(`palette_section_${section}`)}</Header>
                  {shown.map(
                    (command) => command.section === section && <Row key={command.id} {...command} />,
                  )}
                </MenuSection>
              ))}
            </Menu>
          </Autocomplete>
          <small className={styles.footer}>
            <span>
              {found.length > MOST_SHOWN && t("palette_more", { count: found.length - MOST_SHOWN })}
            </span>
            <span aria-hidden>{t("palette_keys")}</span>
          </small>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}

function Row({ id, label, icon: Icon, letter, plugin }: Command) {
  return (
    <MenuItem id={id} textValue={label} className={styles.command}>
      {Icon ? (
        <Icon aria-hidden />
      ) : (
        <span aria-hidden className={styles.initial}>
          {plugin?.name[0]}
        </span>
      )}
      <span className={styles.label}>{label}</span>
      {plugin && <StateBadge plugin={plugin} />}
      {letter && <Keys letter={letter} />}
    </MenuItem>
  );
}
