import { Activity, AppWindow, CircleUserRound, Compass, Plug, Settings } from "lucide-react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import icon from "../../../icons/icon.svg";
import styles from "./App.module.css";
import { type Route, useNavigation } from "./navigation";

const PLACES = [
  { screen: "plugins", Icon: Plug },
  { screen: "discover", Icon: Compass },
  { screen: "clients", Icon: AppWindow },
  { screen: "accounts", Icon: CircleUserRound },
  { screen: "activity", Icon: Activity },
  { screen: "settings", Icon: Settings },
] as const;

export function Sidebar({ route }: { route: Route }) {
  const { t } = useTranslation();
  const { go } = useNavigation();
  const current = route.screen === "plugin" ? "plugins" : route.screen;
  return (
    <nav className={styles.sidebar}>
      <div className={styles.brand}>
        <img src={icon} alt="" width={26} height={26} />
        {t("app.name")}
      </div>
      {PLACES.map(({ screen, Icon }) => (
        <Button
          key={screen}
          className={styles.place}
          aria-current={screen === current ? "page" : undefined}
          onPress={() => go({ screen })}
        >
          <Icon aria-hidden />
          {t(`${screen}.title`)}
        </Button>
      ))}
    </nav>
  );
}
