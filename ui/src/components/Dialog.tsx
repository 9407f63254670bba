import { type ReactNode, useContext } from "react";
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { CloseDialogsContext } from "@/navigation";
import styles from "./Dialog.module.css";

interface Props {
  title: string;
  /** Beside the title. */
  aside?: ReactNode;
  wide?: boolean;
  /** Escape calls this. Without it, only the dialog's buttons close it. */
  onClose?: () => void;
  footer: ReactNode;
  children: ReactNode;
}

/** Focus starts on the dialog itself, never on one of its buttons. */
export function Dialog({ title, aside, wide, onClose, footer, children }: Props) {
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
              {children}
            </CloseDialogsContext>
          </div>
          <div className={styles.footer}>{footer}</div>
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}
