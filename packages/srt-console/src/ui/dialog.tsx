import { useId } from "react";
import { GuardScope, mayLeave } from "./leave-guard.ts";
import { Modal, type ModalProps } from "./modal.tsx";

/** A dialog that is open for as long as it is rendered. It asks before it closes on something that would be lost. */
export function Dialog({ onClose, ...props }: ModalProps) {
  const scope = useId();
  return (
    <GuardScope value={scope}>
      <Modal {...props} onClose={async () => (await mayLeave({ scope })) && onClose()} />
    </GuardScope>
  );
}
