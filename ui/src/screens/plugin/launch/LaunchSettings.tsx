import { type FormEvent, useState } from "react";
import type { LaunchForm, PlanView } from "@/backend";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { Card, Row, Section, Stack } from "@/components/Layout";
import { Choice } from "@/components/Toggles";
import { t } from "@/i18n";
import { useNavigation } from "@/navigation";
import { draftOf, editOf, filledIn, type LaunchDraft } from "./draft";
import { ArgumentRows, VariableRows, WorkingFolder } from "./LaunchFields";

/** An imported plugin's arguments, variables, working folder and mode. A change goes through a review. */
export function LaunchSettings({ plan, form }: { plan: PlanView; form: LaunchForm }) {
  const { review } = useNavigation();
  const saved = draftOf(form, plan.mode);
  const [draft, setDraft] = useState(saved);
  const change = (part: Partial<LaunchDraft>) => setDraft({ ...draft, ...part });
  const edit = editOf(plan.name, saved, draft);

  const names = filledIn(draft).map(({ name }) => name);
  const repeated = names.find((name, position) => names.indexOf(name) !== position);
  const problem = names.includes("")
    ? t("launch_form_unnamed")
    : repeated && t("launch_form_repeated", { name: repeated });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (edit && !problem) review({ reimport: plan.name, edit });
  };
  const modes = [
    { value: "confined", label: t("review_access_confined"), description: t("launch_form_confined_note") },
    { value: "host", label: t("launch_form_host"), description: t("review_access_host_note") },
  ] as const;

  return (
    <Section title={t("launch_form_title")} description={t("launch_form_text")}>
      <form onSubmit={submit}>
        <Stack>
          <Card>
            <Stack>
              <Field label={t("launch_form_args")}>
                {() => <ArgumentRows args={draft.args} onChange={(args) => change({ args })} />}
              </Field>
              <Field
                label={t("launch_form_variables")}
                note={t("launch_form_variables_note")}
                problem={problem}
              >
                {() => (
                  <VariableRows rows={draft.variables} onChange={(variables) => change({ variables })} />
                )}
              </Field>
              <Field label={t("launch_form_cwd")}>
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
                <Field label={t("review_access_label")}>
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
              {t("launch_form_review")}
            </Button>
            {edit && <Button onPress={() => setDraft(saved)}>{t("launch_form_reset")}</Button>}
          </Row>
        </Stack>
      </form>
    </Section>
  );
}
