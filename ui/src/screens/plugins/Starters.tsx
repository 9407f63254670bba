import { Compass } from "lucide-react";
import { useMethod } from "@/backend";
import { CatalogCards } from "@/catalog/CatalogCards";
import { Button } from "@/components/Button";
import { Row, Stack } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { t } from "@/i18n";
import { useNavigation } from "@/navigation";

/** These plugins are useful to anybody, and none needs an account. */
const STARTERS = ["fetch", "filesystem", "memory"];

export function Starters() {
  const { go } = useNavigation();
  return (
    <Loaded query={useMethod("catalog.list", {})}>
      {(all) => (
        <Stack>
          <CatalogCards
            entries={all.filter(({ name, catalog }) => catalog === "built-in" && STARTERS.includes(name))}
          />
          <Row>
            <Button icon={Compass} onPress={() => go({ screen: "discover" })}>
              {t("discover_more")}
            </Button>
          </Row>
        </Stack>
      )}
    </Loaded>
  );
}
