import { Modal, type ModalProps } from "@mantine/core";
import { useEffect, useState } from "react";

/** A modal that is open for as long as it is rendered, and then gives the focus back. */
export function Dialog({ title, children, onClose, ...props }: Omit<ModalProps, "opened">) {
  const [opener] = useState(document.activeElement);
  useEffect(() => () => (opener as HTMLElement | null)?.focus(), [opener]);
  return (
    <Modal.Root opened centered padding="lg" onClose={onClose} {...props}>
      <Modal.Overlay />
      <Modal.Content>
        <Modal.Header role="none">
          <Modal.Title fw={650} lh="xs" miw={0}>
            {title}
          </Modal.Title>
          <Modal.CloseButton aria-label="Close" />
        </Modal.Header>
        <Modal.Body>{children}</Modal.Body>
      </Modal.Content>
    </Modal.Root>
  );
}
