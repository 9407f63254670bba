import { type FormEvent, useState } from "react";
import { useTranslation } from "react-i18next";
import type { LaunchForm, PlanView } from "@/backend";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { Card, Row, Section, Stack } from "@/components/Layout";
import { Choice } from "@/components/Toggles";
import { useNavigation } from "@/navigation";
import { draftOf, editOf, filledIn, type LaunchDraft } from "./draft";
import { ArgumentRows, VariableRows, WorkingFolder } from "./LaunchFields";

/** An imported plugin's arguments, variables, working folder and mode. A change goes through a review. */
export function LaunchSettings({ plan, form }: { plan: PlanView; form: LaunchForm }) {
  const { t } = useTranslation();
  const { review } = useNavigation();
  const saved = draftOf(form, plan.mode);
  const [draft, setDraft] = useState(saved);
  const change = (part: Partial<LaunchDraft>) => setDraft({ ...draft, ...part });
  const edit = editOf(plan.name, saved, draft);

  const names = filledIn(draft).map(({ name }) => name);
  const repeated = names.find((name, position) => names.indexOf(name) !== position);
  const problem = names.includes("")
    ? t("launchForm.unnamed")
    : repeated && t("launchForm.repeated", { name: repeated });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (edit && !problem) review({ reimport: plan.name, edit });
  };
  const modes = [
    { value: "confined", label: t("review.access.confined"), description: t("launchForm.confinedNote") },
    { value: "host", label: t("launchForm.host"), description: t("review.access.hostNote") },
  ] as const;

  return (
    <Section title={t("launchForm.title")} description={t("launchForm.text")}>
      <form onSubmit={submit}>
        <Stack>
          <Card>
            <Stack>
              <Field label={t("launchForm.args")}>
                {() => <ArgumentRows args={draft.args} onChange={(args) => change({ args })} />}
              </Field>
              <Field label={t("launchForm.variables")} note={t("launchForm.variablesNote")} problem={problem}>
                {() => (
                  <VariableRows rows={draft.variables} onChange={(variables) => change({ variables })} />
                )}
              </Field>
              <Field label={t("launchForm.cwd")}>
                {(labelling) => (
                  <WorkingFolder
                    labelling={labelling}
                    saved={saved.cwd}
                    cwd={draft.cwd}
                    onChange={(cwd) => change({ cwd })}
                  />
                )}
              </Field>
              {plan.mode !== "container" && (
                <Field label={t("review.access.label")}>
                  {(labelling) => (
                    <Choice
                      {...labelling}
                      options={[...modes]}
                      value={draft.mode}
                      onChange={(mode) => change({ mode })}
                    />
                  )}
                </Field>
              )}
            </Stack>
          </Card>
          <Row>
            <Button variant="primary" type="submit" isDisabled={!edit || !!problem}>
              {t("launchForm.review")}
            </Button>
            {edit && <Button onPress={() => setDraft(saved)}>{t("launchForm.reset")}</Button>}
          </Row>
        </Stack>
      </form>
    </Section>
  );
}
