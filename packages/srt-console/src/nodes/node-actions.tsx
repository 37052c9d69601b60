import { Group } from "@mantine/core";
import { ActionButton } from "../ui/action-button.tsx";
import { confirm } from "../ui/confirm.tsx";
import { changePlaces } from "./change-places.ts";
import type { ClusterNode } from "./node.ts";

export function NodeActions({ node: { name, draining, status } }: { node: ClusterNode }) {
  const call = (mode: string) => changePlaces("drain_node", { node: name, mode });

  async function forget() {
    const question = `Node "${name}" is taken off the list. If it is started again, it joins as a new node.`;
    await confirm({ title: "Forget this node?", question, action: "Forget" });
    await call("forget");
  }

  return (
    <Group gap={6}>
      <ActionButton tool="drain_node" size="xs" action={() => call(draining ? "resume" : "drain")}>
        {draining ? "Resume" : "Drain"}
      </ActionButton>
      {status === "down" && (
        <ActionButton tool="drain_node" size="xs" c="var(--bad)" action={forget}>
          Forget
        </ActionButton>
      )}
    </Group>
  );
}
