import { type FormEvent, useState } from "react";
import { useTranslation } from "react-i18next";
import { type SignInPlan, type SignInStarted, useTask } from "@/backend";
import { Button } from "@/components/Button";
import { Copyable } from "@/components/Copyable";
import { CopyButton } from "@/components/CopyButton";
import { Field } from "@/components/Field";
import { TextInput } from "@/components/Inputs";
import { Row, Stack } from "@/components/Layout";
import { joinSentences } from "@/text/message";
import { say } from "@/text/service";
import { visible } from "@/text/visible";
import { Busy } from "./Busy";
import styles from "./SignIn.module.css";

interface Props {
  plan: SignInPlan;
  started: SignInStarted;
  /** The provider has agreed, and the plugin is being asked for its tools. */
  isListing: boolean;
}

export function Waiting({
  plan: { id, provider },
  started: { url, user_code, browser_opened },
  isListing,
}: Props) {
  const { t } = useTranslation();
  if (isListing) return <Busy words={t("signIn.listing")} />;
  if (!url) return <Busy words={t("signIn.asking", { provider })} />;
  const note = user_code ? "device" : browser_opened ? "opened" : "unopened";
  return (
    <Stack>
      <Busy words={t("signIn.waiting", { provider })} />
      <Stack gap="tight">
        <p>{t(`signIn.open.${note}`)}</p>
        <div className={user_code ? undefined : styles.address}>
          <Copyable label={t("signIn.address")} text={url} />
        </div>
      </Stack>
      {user_code ? (
        <fieldset className={styles.userCode} aria-label={t("signIn.code")}>
          <code>{visible(user_code)}</code>
          <CopyButton text={user_code} />
        </fieldset>
      ) : (
        <PasteForm id={id} />
      )}
    </Stack>
  );
}

function PasteForm({ id }: { id: string }) {
  const { t } = useTranslation();
  const { run, running, error } = useTask();
  const [url, setUrl] = useState("");
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (!running) run("account.paste", { id, url });
  };
  return (
    <form onSubmit={submit}>
      <Field
        label={t("signIn.paste.label")}
        note={t("signIn.paste.note")}
        problem={error ? visible(joinSentences([say(error.message), say(error.hint)])) : undefined}
      >
        {(labelling) => (
          <Row>
            <TextInput {...labelling} name="redirected" value={url} onChange={setUrl} />
            <Button type="submit" isDisabled={!url.trim()} isPending={running !== null}>
              {t("signIn.paste.action")}
            </Button>
          </Row>
        )}
      </Field>
    </form>
  );
}
