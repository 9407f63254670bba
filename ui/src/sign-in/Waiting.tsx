import { useState } from "react";
import { type SignInPlan, type SignInStarted, useTask } from "@/backend";
import { Button } from "@/components/Button";
import { Copyable } from "@/components/Copyable";
import { CopyButton } from "@/components/CopyButton";
import { Field } from "@/components/Field";
import { Form } from "@/components/Form";
import { TextInput } from "@/components/Inputs";
import { Row, Stack } from "@/components/Layout";
import { t } from "@/i18n";
import { joinSentences } from "@/text/format";
import { say } from "@/text/message";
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
  if (isListing) return <Busy words={t("sign_in_listing")} />;
  if (!url) return <Busy words={t("sign_in_asking", { provider })} />;
  const note = user_code ? "device" : browser_opened ? "opened" : "unopened";
  return (
    <Stack>
      <Busy words={t("sign_in_waiting", { provider })} />
      <Stack gap="tight">
        <p>{t(`sign_in_open_${note}`)}</p>
        <div className={user_code ? undefined : styles.address}>
          <Copyable label={t("sign_in_address")} text={url} />
        </div>
      </Stack>
      {user_code ? (
        <fieldset className={styles.userCode} aria-label={t("sign_in_code")}>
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
  const { run, running, error } = useTask();
  const [url, setUrl] = useState("");
  return (
    <Form onSubmit={() => !running && run("account.paste", { id, url })}>
      <Field
        label={t("sign_in_paste_label")}
        note={t("sign_in_paste_note")}
        problem={error ? visible(joinSentences([say(error.message), say(error.hint)])) : undefined}
      >
        <Row>
          <TextInput name="redirected" value={url} onChange={setUrl} />
          <Button type="submit" isDisabled={!url.trim()} isPending={running !== null}>
            {t("sign_in_paste_action")}
          </Button>
        </Row>
      </Field>
    </Form>
  );
}
