import { Search } from "lucide-react";
import { Button } from "react-aria-components";
import { Keys } from "@/components/Keys";
import { t } from "@/i18n";
import { type Route, SCREENS, useNavigation } from "@/navigation";
import icon from "../../../icons/icon.svg";
import styles from "./App.module.css";
import { SCREEN_ICONS } from "./screenIcons";

export function Sidebar({ route }: { route: Route }) {
  const { go, show } = useNavigation();
  const current = route.screen === "plugin" ? "plugins" : route.screen;
  return (
    <nav className={styles.sidebar}>
      <div className={styles.brand}>
        <img src={icon} alt="" width={26} height={26} draggable={false} />
        {t("app_name")}
      </div>
      <Button className={styles.search} onPress={() => show({ kind: "palette" })}>
        <Search aria-hidden />
        <span>{t("palette_open")}</span>
        <Keys letter="K" />
      </Button>
      {SCREENS.map((screen) => {
        const Icon = SCREEN_ICONS[screen];
        return (
          <Button
            key={screen}
            className={styles.place}
            aria-current={screen === current ? "page" : undefined}
            onPress={() => go({ screen })}
          >
            <Icon aria-hidden />
            {t(`${screen}_title`)}
          </Button>
        );
      })}
    </nav>
  );
}
