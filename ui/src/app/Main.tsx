import { memo, type ReactNode, useEffect, useRef } from "react";
import { t } from "@/i18n";
import { useLanguage } from "@/i18n/LanguageProvider";
import type { Route } from "@/navigation";
import { PluginsScreen } from "@/screens/plugins/PluginsScreen";
import styles from "./App.module.css";
import { isDialogOpen } from "./focus";
import { LoginOffer } from "./notices/LoginOffer";
import { Outage } from "./notices/Outage";
import {
  AccountsScreen,
  ActivityScreen,
  ClientsScreen,
  DiscoverScreen,
  PluginScreen,
  SettingsScreen,
} from "./parts";

/** The screen, with the notices that belong to none. `children` float above its lower edge. */
export function Main({ route, children }: { route: Route; children: ReactNode }) {
  const main = useRef<HTMLElement>(null);
  const place = route.screen === "plugin" ? `plugin:${route.name}` : route.screen;
  const lastPlace = useRef(place);
  useEffect(() => {
    // A screen reader then names the new screen, and Tab goes on from its start.
    if (lastPlace.current !== place && !isDialogOpen()) main.current?.focus();
    lastPlace.current = place;
  }, [place]);

  return (
    <main
      ref={main}
      tabIndex={-1}
      aria-label={route.screen === "plugin" ? route.name : t(`${route.screen}_title`)}
      className={styles.main}
    >
      <Outage />
      <Screen route={route} />
      {children}
      <LoginOffer />
    </main>
  );
}

const Screen = memo(({ route }: { route: Route }) => {
  useLanguage();
  switch (route.screen) {
    case "plugins":
      return <PluginsScreen />;
    case "discover": {
      const query = "query" in route ? route.query : "";
      return <DiscoverScreen key={query} initialQuery={query} />;
    }
    case "clients":
      return <ClientsScreen />;
    case "accounts":
      return <AccountsScreen />;
    case "activity":
      return <ActivityScreen />;
    case "settings":
      return <SettingsScreen />;
    case "plugin":
      return <PluginScreen key={route.name} name={route.name} tab={route.tab} />;
  }
});
