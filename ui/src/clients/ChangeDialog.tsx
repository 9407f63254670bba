import { type ReactNode, useState } from "react";
import type { ClientChange, ClientEdits } from "@/backend";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Notice } from "@/components/Notice";
import { t } from "@/i18n";
import { EditsPreview, Remarks } from "./Edits";
import { useClientChange } from "./useClientChange";

export interface ChangeWords {
  title: string;
  confirm: string;
  done: string;
}

interface Props {
  change: ClientChange;
  words: ChangeWords;
  onClose: () => void;
  /** What goes above the edits: an explanation, or the choices that shape them. */
  children: (edits: ClientEdits | undefined) => ReactNode;
}

/** Every edit of a client's file is seen here first. */
export function ChangeDialog(props: Props) {
  const [made, setMade] = useState<ClientEdits | null>(null);
  if (!made) return <Proposal {...props} onMade={setMade} />;
  const done = (
    <Button variant="primary" onPress={props.onClose}>
      {t("common_done")}
    </Button>
  );
  return (
    <Dialog gap="tight" title={t("edits_done")} onClose={props.onClose} footer={done}>
      <Notice tone="good" message={props.words.done} />
      <Remarks {...made} />
    </Dialog>
  );
}

function Proposal({
  change,
  words,
  onMade,
  onClose,
  children,
}: Props & { onMade: (edits: ClientEdits) => void }) {
  const flow = useClientChange(change, onMade);
  const confirm = (
    <Button variant="primary" isDisabled={!flow.canApply} isPending={flow.isBusy} onPress={flow.apply}>
      {words.confirm}
    </Button>
  );
  return (
    <Dialog wide title={words.title} onClose={flow.isBusy ? undefined : onClose} action={confirm}>
      {children(flow.preview.data)}
      <EditsPreview flow={flow} />
    </Dialog>
  );
}
