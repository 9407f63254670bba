import { useId, useState } from "react";
import { type Endpoint, useMethod, useTask } from "@/backend";
import { Button } from "@/components/Button";
import { Copyable } from "@/components/Copyable";
import { ErrorNotice } from "@/components/ErrorNotice";
import { Form } from "@/components/Form";
import group from "@/components/Group.module.css";
import { TextInput } from "@/components/Inputs";
import { Section } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { Notice } from "@/components/Notice";
import { Switch } from "@/components/Toggles";
import { t } from "@/i18n";
import styles from "./Clients.module.css";
import { Tokens } from "./Tokens";

const HIGHEST_PORT = 65535;

export function HttpEndpoint() {
  return (
    <Section title={t("http_title")} description={t("http_text")}>
      <Loaded query={useMethod("endpoint.status", {})} rows={1}>
        {(endpoint) => (
          <>
            <Listener endpoint={endpoint} />
            {(endpoint.enabled || endpoint.clients.length > 0) && <Tokens clients={endpoint.clients} />}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Listener({ endpoint: { enabled, port, url, problem } }: { endpoint: Endpoint }) {
  const id = useId();
  const task = useTask();
  const [typed, setTyped] = useState<string | null>(null);
  const [isRefused, setRefused] = useState(false);
  const saved = String(port ?? "");
  const text = (typed ?? saved).trim();

  const switchTo = (on: boolean) => {
    const isPort = /^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= HIGHEST_PORT;
    const isWrong = on && text !== "" && !isPort;
    setRefused(isWrong);
    if (task.error) task.cancel();
    if (isWrong) return;
    task.run("endpoint.switch", { on, port: isPort ? Number(text) : null }, () => setTyped(null));
  };
  return (
    <>
      <div className={group.group}>
        <div className={group.item}>
          <div className={group.text}>
            <Switch
              label={t("http_serve")}
              description={t(url ? "http_listening" : enabled ? "http_not_listening" : "http_off")}
              isSelected={enabled}
              onChange={switchTo}
            />
          </div>
          <Form className={styles.port} onSubmit={() => enabled && switchTo(true)}>
            <small id={id}>{t("http_port")}</small>
            <TextInput
              aria-labelledby={id}
              aria-invalid={isRefused}
              inputMode="numeric"
              placeholder={saved || t("http_any_port")}
              value={typed ?? saved}
              onChange={setTyped}
            />
            {enabled && text !== "" && text !== saved && (
              <Button variant="primary" type="submit" isPending={task.running !== null}>
                {t("http_apply")}
              </Button>
            )}
          </Form>
        </div>
        {url && (
          <div className={group.details}>
            <Copyable label={t("http_address")} text={url} />
          </div>
        )}
      </div>
      {isRefused && <Notice role="alert" tone="danger" message={t("http_bad_port")} />}
      {task.error && <ErrorNotice error={task.error} />}
      {problem && !task.error && (
        <Notice
          tone="danger"
          message={problem}
          hint={t("http_problem_hint")}
          action={<Button onPress={() => switchTo(true)}>{t("common_retry")}</Button>}
        />
      )}
    </>
  );
}
