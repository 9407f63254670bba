import { useTranslation } from "react-i18next";
import { useMethod } from "@/backend";
import { CodeBlock } from "@/components/CodeBlock";
import { CopyButton } from "@/components/CopyButton";
import { Section } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { entryText } from "./entry";

/** The entry that gives an AI client every plugin, or one profile. */
export function ClientEntry({ profile }: { profile?: string }) {
  const { t } = useTranslation();
  return (
    <Loaded query={useMethod("client.entry", {})}>
      {({ command, args }) => {
        const snippet = entryText({ command, args: profile ? [...args, "--profile", profile] : args });
        return (
          <Section
            title={t("entry.title")}
            description={t(profile ? "entry.profileText" : "entry.text")}
            action={<CopyButton text={snippet} />}
          >
            <CodeBlock text={snippet} />
          </Section>
        );
      }}
    </Loaded>
  );
}
