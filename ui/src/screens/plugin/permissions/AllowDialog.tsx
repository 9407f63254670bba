import { FileText, FolderOpen } from "lucide-react";
import { useId, useState } from "react";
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
import { Form } from "@/components/Form";
import { Row } from "@/components/Layout";
import { Checkbox } from "@/components/Toggles";
import { t } from "@/i18n";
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
  const allow = useChange("plugin.allow");
  const check = useTask();
  const [warned, setWarned] = useState<{ about: string; warnings: Warning[] } | null>(null);
  const form = useId();
  const [target, setTarget] = useState("");
  const [wider, setWider] = useState(false);
  const title = t(`grants_${subject}_title`, { name: displayName(plan) });
  const asked = { name: plan.name, permission: toPermission(subject, target.trim(), wider) };
  const about = JSON.stringify(asked);
  const warnings = warned?.about === about ? warned.warnings : [];
  const error = check.error ?? allow.error;

  const grant = () => allow.mutate(asked, { onSuccess: onClose });
  const submit = () => {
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
        <small>{t(`grants_${subject}_effect`)}</small>
      </div>
      <Button isDisabled={allow.isPending} onPress={onClose}>
        {t("common_cancel")}
      </Button>
      {warnings.length > 0 ? (
        <ArmedButton isPending={allow.isPending} onPress={grant}>
          {t("grants_allow_anyway")}
        </ArmedButton>
      ) : (
        <Button
          variant="primary"
          type="submit"
          form={form}
          isDisabled={!target.trim()}
          isPending={allow.isPending || check.running !== null}
        >
          {t("grants_allow")}
        </Button>
      )}
    </>
  );
  return (
    <Dialog title={title} onClose={onClose} footer={footer}>
      <Form id={form} onSubmit={submit}>
        {error && <ErrorNotice error={error} />}
        <Field label={t(`grants_${subject}_label`)} note={t(`grants_${subject}_note`)}>
          <PathInput
            autoFocus
            name={subject}
            placeholder={t(`grants_${subject}_example`)}
            value={target}
            onChange={setTarget}
          />
        </Field>
        {subject === "path" && (
          <Row>
            <Button icon={FolderOpen} onPress={() => pick("directory")}>
              {t("form_folder")}
            </Button>
            <Button icon={FileText} onPress={() => pick("file")}>
              {t("form_file")}
            </Button>
            <UseProject onChoose={setTarget} />
          </Row>
        )}
        {subject !== "port" && (
          <Checkbox
            label={t(`grants_${subject}_wider`)}
            description={t(`grants_${subject}_wider_note`)}
            isSelected={wider}
            onChange={setWider}
          />
        )}
        <div role="alert" hidden={warnings.length === 0}>
          <Warnings warnings={warnings} />
        </div>
      </Form>
    </Dialog>
  );
}
