import { FileText, FolderOpen } from "lucide-react";
import { type FormEvent, useId, useState } from "react";
import { useTranslation } from "react-i18next";
import {
  type PathKind,
  type Permission,
  type PlanView,
  pickPaths,
  useChange,
  useTask,
  type Warning,
} from "@/backend";
import { ArmedButton } from "@/components/ArmedButton";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { ErrorNotice } from "@/components/ErrorNotice";
import { Field } from "@/components/Field";
import { Row, Stack } from "@/components/Layout";
import { Checkbox } from "@/components/Toggles";
import { Warnings } from "@/plan/Warnings";
import { PathInput, UseProject } from "@/settings-form/PathInput";
import { displayName } from "@/text/names";

export const SUBJECTS = ["host", "path", "port"] as const;
export type Subject = (typeof SUBJECTS)[number];

/** `wider` opens a host's private addresses, or a path to writing. */
function toPermission(subject: Subject, target: string, wider: boolean): Permission {
  if (subject === "port") return { listen: target };
  if (subject === "host") return wider ? { private_network: target } : { network: target };
  return wider ? { write: target } : { read: target };
}

interface Props {
  plan: PlanView;
  subject: Subject;
  onClose: () => void;
}

export function AllowDialog({ plan, subject, onClose }: Props) {
  const { t } = useTranslation();
  const allow = useChange("plugin.allow");
  const check = useTask();
  const [warned, setWarned] = useState<{ about: string; warnings: Warning[] } | null>(null);
  const form = useId();
  const [target, setTarget] = useState("");
  const [wider, setWider] = useState(false);
  const title = t(`grants.${subject}.title`, { name: displayName(plan) });
  const asked = { name: plan.name, permission: toPermission(subject, target.trim(), wider) };
  const about = JSON.stringify(asked);
  const warnings = warned?.about === about ? warned.warnings : [];
  const error = check.error ?? allow.error;

  const grant = () => allow.mutate(asked, { onSuccess: onClose });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    allow.reset();
    check.run("plugin.allow_warnings", asked, (found) =>
      found.length > 0 ? setWarned({ about, warnings: found }) : grant(),
    );
  };
  const pick = async (kind: PathKind) => {
    const [path] = await pickPaths(kind, title);
    if (path) setTarget(path);
  };
  const footer = (
    <>
      <div>
        <small>{t(`grants.${subject}.effect`)}</small>
      </div>
      <Button isDisabled={allow.isPending} onPress={onClose}>
        {t("common.cancel")}
      </Button>
      {warnings.length > 0 ? (
        <ArmedButton isPending={allow.isPending} onPress={grant}>
          {t("grants.allowAnyway")}
        </ArmedButton>
      ) : (
        <Button
          variant="primary"
          type="submit"
          form={form}
          isDisabled={!target.trim()}
          isPending={allow.isPending || check.running !== null}
        >
          {t("grants.allow")}
        </Button>
      )}
    </>
  );
  return (
    <Dialog title={title} onClose={onClose} footer={footer}>
      <form id={form} onSubmit={submit}>
        <Stack>
          {error && <ErrorNotice error={error} />}
          <Field label={t(`grants.${subject}.label`)} note={t(`grants.${subject}.note`)}>
            {(labelling) => (
              <PathInput
                {...labelling}
                autoFocus
                name={subject}
                placeholder={t(`grants.${subject}.example`)}
                value={target}
                onChange={setTarget}
              />
            )}
          </Field>
          {subject === "path" && (
            <Row>
              <Button icon={FolderOpen} onPress={() => pick("directory")}>
                {t("form.folder")}
              </Button>
              <Button icon={FileText} onPress={() => pick("file")}>
                {t("form.file")}
              </Button>
              <UseProject onChoose={setTarget} />
            </Row>
          )}
          {subject !== "port" && (
            <Checkbox
              label={t(`grants.${subject}.wider`)}
              description={t(`grants.${subject}.widerNote`)}
              isSelected={wider}
              onChange={setWider}
            />
          )}
          <div role="alert" hidden={warnings.length === 0}>
            <Warnings warnings={warnings} />
          </div>
        </Stack>
      </form>
    </Dialog>
  );
}
