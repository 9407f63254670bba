import { type ReactNode, useContext } from "react";
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { t } from "@/i18n";
import { CloseDialogsContext } from "@/navigation";
import { Button } from "./Button";
import styles from "./Dialog.module.css";
import { type Gap, Stack } from "./Layout";

interface Props {
  title: string;
  /** What is shown beside the title. */
  aside?: ReactNode;
  wide?: boolean;
  gap?: Gap;
  /** Escape calls this. Without it, only the dialog's buttons close it. */
  onClose?: () => void;
  /** The button that goes after Cancel. Without one, the dialog has only Close. */
  action?: ReactNode;
  /** Other words for that Cancel or Close. */
  closeLabel?: string;
  /** A whole footer, in place of those buttons. */
  footer?: ReactNode;
  children: ReactNode;
}

/** Focus starts on the dialog itself, never on one of its buttons. */
export function Dialog({ title, aside, wide, gap, onClose, action, closeLabel, footer, children }: Props) {
  const closeOuter = useContext(CloseDialogsContext);
  const closeAll = () => {
    onClose?.();
    closeOuter?.();
  };
  return (
    <ModalOverlay
      isOpen
      onOpenChange={onClose}
      isKeyboardDismissDisabled={!onClose}
      className={styles.overlay}
    >
      <Modal className={styles.modal} data-wide={wide || undefined}>
        <AriaDialog className={styles.dialog}>
          <div className={styles.header}>
            <Heading slot="title">{title}</Heading>
            {aside}
          </div>
          <div className={styles.body}>
            <CloseDialogsContext value={onClose && closeOuter ? closeAll : null}>
              <Stack gap={gap}>{children}</Stack>
            </CloseDialogsContext>
          </div>
          <div className={styles.footer}>
            {footer ?? (
              <>
                <Button isDisabled={!onClose} onPress={onClose}>
                  {closeLabel ?? t(action === undefined ? "common_close" : "common_cancel")}
                </Button>
                {action}
              </>
            )}
          </div>
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}
