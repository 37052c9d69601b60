import { Button, Group, Text } from "@mantine/core";
import { useEffect } from "react";
import { useLocation } from "wouter";
import { createStore } from "../store.ts";
import { LineList } from "./line-list.tsx";
import { Modal } from "./modal.tsx";
import { singleClick } from "./single-click.ts";

export interface Question {
  title: string;
  question: string;
  /** A list that follows the question. */
  lines?: string[];
  /** The label of the button that agrees. */
  action: string;
  cancel?: string;
  /** Agreeing destroys nothing, so its button is not red. */
  isHarmless?: boolean;
}

/** The user said no, which ends an action without being a failure. */
export class Declined extends Error {}

const pending = createStore<(Question & { answer(agreed: boolean): void }) | null>(null);
const decline = () => pending.get()?.answer(false);

/** Resolves if the user agrees, and otherwise throws `Declined`. */
export function confirm(question: Question): Promise<void> {
  decline();
  return new Promise((resolve, reject) => {
    function answer(agreed: boolean) {
      pending.set(null);
      if (agreed) resolve();
      else reject(new Declined());
    }
    pending.set({ ...question, answer });
  });
}

export function ConfirmDialog() {
  const asked = pending.useValue();
  const [location] = useLocation();
  // biome-ignore lint/correctness/useExhaustiveDependencies: a question ends with the page that asked it.
  useEffect(() => decline, [location]);
  if (!asked) return null;
  return (
    <Modal key={asked.question} title={asked.title} onClose={decline}>
      <Text size="sm">{asked.question}</Text>
      <LineList lines={asked.lines ?? []} />
      <Group justify="flex-end" gap="xs" mt="lg">
        <Button variant="default" data-autofocus onClick={decline}>
          {asked.cancel ?? "Cancel"}
        </Button>
        <Button color={asked.isHarmless ? undefined : "red"} onClick={singleClick(() => asked.answer(true))}>
          {asked.action}
        </Button>
      </Group>
    </Modal>
  );
}
