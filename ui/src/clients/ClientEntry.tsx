import { useTranslation } from "react-i18next";
import { useMethod } from "@/backend";
import { CodeBlock } from "@/components/CodeBlock";
import { CopyButton } from "@/components/CopyButton";
import { Section } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";

/** The one entry that gives an AI client every plugin. */
export function ClientEntry() {
  const { t } = useTranslation();
  const entry = useMethod("client.entry", {});
  return (
    <Loaded query={entry}>
      {(plugyard) => {
        const snippet = JSON.stringify({ mcpServers: { plugyard } }, null, 2);
        return (
          <Section
            title={t("clients.title")}
            description={t("clients.text")}
            action={<CopyButton text={snippet} />}
          >
            <CodeBlock text={snippet} />
          </Section>
        );
      }}
    </Loaded>
  );
}
