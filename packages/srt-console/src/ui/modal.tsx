import { Modal as Base, type ModalProps as BaseProps } from "@mantine/core";
import { createContext, use, useEffect, useId, useState } from "react";
import { createStore } from "../store.ts";

export type ModalProps = Omit<BaseProps, "opened">;

/** Whether the page is out of sight, waiting for its user to sign in again. */
export const IsSuspended = createContext(false);

const stack = createStore<string[]>([]);

/** A modal that is open for as long as it is rendered, and then gives the focus back. Only the top one takes keys. */
export function Modal({ title, children, ...props }: ModalProps) {
  const id = useId();
  const isSuspended = use(IsSuspended);
  const place = stack.useValue().indexOf(id);
  const isCovered = isSuspended || (place >= 0 && place < stack.get().length - 1);
  const [opener] = useState(document.activeElement as HTMLElement | null);
  useEffect(() => {
    stack.set([...stack.get(), id]);
    return () => {
      stack.set(stack.get().filter((other) => other !== id));
      opener?.focus();
    };
  }, [id, opener]);

  return (
    <Base.Root
      opened
      centered
      padding="lg"
      hidden={isSuspended}
      zIndex={200 + (place < 0 ? stack.get().length : place)}
      closeOnEscape={!isCovered}
      closeOnClickOutside={false}
      lockScroll={!isSuspended}
      {...props}
    >
      <Base.Overlay />
      <Base.Content aria-hidden={isCovered || undefined}>
        <Base.Header role="none">
          <Base.Title fw={650} lh="xs" miw={0}>
            {title}
          </Base.Title>
          <Base.CloseButton aria-label="Close" iconSize={20} />
        </Base.Header>
        <Base.Body>{children}</Base.Body>
      </Base.Content>
    </Base.Root>
  );
}
