import { ChevronRight, Eye, TriangleAlert, Wrench } from "lucide-react";
import { useState } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { useMethod } from "@/backend";
import { Badge } from "@/components/Badge";
import { EmptyState } from "@/components/EmptyState";
import { Stack } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { splitMessage } from "@/text/message";
import { visible } from "@/text/visible";
import { ToolForm } from "./ToolForm";
import styles from "./Tools.module.css";
import { readTool, type Tool } from "./tool";

const EFFECT_LOOKS = {
  "read-only": { tone: "neutral", icon: Eye },
  destructive: { tone: "danger", icon: TriangleAlert },
} as const;

export function Tools({ name }: { name: string }) {
  const { t } = useTranslation();
  return (
    <Loaded query={useMethod("plugin.tools", { name })}>
      {(tools) =>
        tools.length === 0 ? (
          <EmptyState icon={Wrench} title={t("tools.empty.title")} text={t("tools.empty.text")} />
        ) : (
          <Stack gap="tight">
            <small>{t("tools.note", { count: tools.length })}</small>
            <ul className={styles.tools}>
              {tools.map(readTool).map((tool) => (
                <ToolRow key={tool.name} plugin={name} tool={tool} />
              ))}
            </ul>
          </Stack>
        )
      }
    </Loaded>
  );
}

function ToolRow({ plugin, tool }: { plugin: string; tool: Tool }) {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  return (
    <li>
      <Button className={styles.heading} aria-expanded={open} onPress={() => setOpen(!open)}>
        <ChevronRight aria-hidden />
        <code>{visible(tool.name)}</code>
        <small>{!open && visible(splitMessage(tool.description.trim()).headline)}</small>
        {tool.effect && <Badge {...EFFECT_LOOKS[tool.effect]}>{t(`tools.effect.${tool.effect}`)}</Badge>}
      </Button>
      {open && <ToolForm plugin={plugin} tool={tool} />}
    </li>
  );
}
