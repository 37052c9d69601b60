import { Button, Loader, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useEffect, useRef, useState } from "react";
import { type Attempts, attempting } from "../attempts.ts";
import { NoAnswer, Refusal } from "../refusal.ts";
import { Declined } from "./confirm.tsx";
import { useLeaveGuard } from "./leave-guard.ts";
import { Notice } from "./notice.tsx";
import { type InputFor, placeErrors } from "./place-errors.ts";

/**
 * Sends a form. `inputFor` names the input that shows a field's error, if the form has one. A save whose reply was
 * lost can be sent again, and the gateway carries it out only once.
 */
export function useSubmit(send: () => Promise<unknown>, inputFor?: InputFor) {
  const [attempts] = useState<Attempts>(() => new Map());
  /** Whether an earlier save may have been stored, though the form was not told so. */
  const [isInDoubt, setIsInDoubt] = useState(false);
  const { mutate, reset, isPending, isSuccess, error } = useMutation({
    mutationFn: () => attempting(attempts, send),
    meta: { showsErrors: true },
    onSuccess: () => setIsInDoubt(false),
    onError(cause) {
      if (cause instanceof NoAnswer || (cause instanceof Refusal && cause.status >= 500)) setIsInDoubt(true);
    },
  });
  const failure = error instanceof Declined ? null : error;
  const { errors, unplaced } = placeErrors(failure instanceof Refusal ? failure.fields : {}, inputFor);
  const isPlaced = Object.keys(errors).length > 0;
  const message = isPlaced ? unplaced.join(" ") : failure?.message;
  return {
    send: () => isPending || mutate(),
    reset,
    attempts,
    isPending,
    isSuccess,
    isInDoubt,
    failure,
    errors,
    message,
  };
}

export type Submit = ReturnType<typeof useSubmit>;

export const IsSaving = createContext(false);

const UNSAVED = {
  title: "Discard what you typed?",
  question: "It has not been saved.",
  action: "Discard",
  cancel: "Keep editing",
};
const IN_DOUBT = {
  ...UNSAVED,
  question: "The gateway did not answer, so it may or may not have been saved.",
};

interface Props {
  submit: Submit;
  /** Whether leaving would lose something. By default, whether any input was changed since the last save. */
  isDirty?: boolean;
  children: ReactNode;
}

/** A form that the gateway alone judges, and that is not left by accident. After a refusal, the focus goes to what was wrong. */
export function Form({ submit, isDirty, children }: Props) {
  const form = useRef<HTMLFormElement>(null);
  const [isTouched, setIsTouched] = useState(false);
  const question = submit.isInDoubt ? IN_DOUBT : UNSAVED;
  useLeaveGuard(submit.isPending ? "busy" : (isDirty ?? isTouched) ? question : undefined);
  useEffect(() => {
    if (submit.isSuccess) setIsTouched(false);
  }, [submit.isSuccess]);
  useEffect(() => {
    if (!submit.failure) return;
    const wrongs = [...(form.current?.querySelectorAll<HTMLElement>(WRONG) ?? [])];
    for (const wrong of wrongs) wrong.closest("details")?.setAttribute("open", "");
    wrongs[0]?.focus();
    wrongs[0]?.scrollIntoView({ block: "center" });
  }, [submit.failure]);

  return (
    <form
      ref={form}
      noValidate
      onChange={() => setIsTouched(true)}
      onSubmit={(event) => {
        event.preventDefault();
        // A dialog's form may be rendered by a part of another form.
        event.stopPropagation();
        submit.send();
      }}
    >
      <Stack>
        {submit.message && (
          <div data-form-error tabIndex={-1} style={{ borderRadius: "var(--mantine-radius-md)" }}>
            <Notice tone="bad">{submit.message}</Notice>
          </div>
        )}
        <IsSaving value={submit.isPending}>{children}</IsSaving>
      </Stack>
    </form>
  );
}

const WRONG = '[aria-invalid="true"], [data-form-error]';

/** It is not disabled while it is busy, since that would drop the focus. */
export function SubmitButton({ children }: { children: string }) {
  const isSaving = use(IsSaving);
  return (
    <Button type="submit" aria-busy={isSaving} leftSection={isSaving && <Loader size={14} color="white" />}>
      {children}
    </Button>
  );
}
