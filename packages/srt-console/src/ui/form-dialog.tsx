import type { ReactNode } from "react";
import { Dialog } from "./dialog.tsx";
import { DialogButtons } from "./dialog-buttons.tsx";
import { Form, type Submit } from "./form.tsx";

interface Props {
  title: string;
  /** The label of the button that sends it. */
  action: string;
  submit: Submit;
  isDirty?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** A small form in a dialog. Its `submit` closes it once it is saved. */
export function FormDialog({ title, action, submit, isDirty, onClose, children }: Props) {
  return (
    <Dialog title={title} onClose={onClose}>
      <Form submit={submit} isDirty={isDirty}>
        {children}
        <DialogButtons action={action} onCancel={onClose} />
      </Form>
    </Dialog>
  );
}
