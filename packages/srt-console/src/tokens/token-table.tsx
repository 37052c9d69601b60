import { Button, Group, Table, Text, VisuallyHidden } from "@mantine/core";
import type { Token } from "@patchbay/tokens";
import { useState } from "react";
import { request } from "../api/request.ts";
import { capitalised, dayAndMinute } from "../format.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { confirm } from "../ui/confirm.tsx";
import { Expiry } from "./expiry.tsx";
import { RenameTokenDialog } from "./rename-token-dialog.tsx";
import classes from "./token-table.module.css";

const COLUMNS = {
  Scope: ({ scope }: Token) => capitalised(scope),
  Created: ({ inserted_at }: Token) => dayAndMinute(inserted_at),
  Expires: ({ expires_at }: Token) => (expires_at ? <Expiry at={expires_at} /> : "Never"),
  "Last used": ({ last_used_at }: Token) => (last_used_at ? dayAndMinute(last_used_at) : "Not yet"),
};

async function deleteToken({ id, name }: Token) {
  const question = `Any client that uses "${name}" loses access at once. This cannot be undone.`;
  await confirm({ title: "Delete this token?", question, action: "Delete" });
  await request("DELETE", `/tokens/${id}`);
}

export function TokenTable({ tokens }: { tokens: Token[] }) {
  const [renaming, setRenaming] = useState<Token>();
  if (tokens.length === 0) {
    return (
      <Text size="sm" ta="center" p="lg" bg="var(--page)" bdrs="md">
        No tokens yet. Until you add one, no MCP client can connect.
      </Text>
    );
  }
  return (
    <>
      <Table className={classes.table}>
        <Table.Thead>
          <Table.Tr>
            {["Name", ...Object.keys(COLUMNS)].map((column) => (
              <Table.Th key={column}>{column}</Table.Th>
            ))}
            <Table.Th>
              <VisuallyHidden>Actions</VisuallyHidden>
            </Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {tokens.map((token) => (
            <Table.Tr key={token.id}>
              <Table.Th scope="row">{token.name}</Table.Th>
              {Object.entries(COLUMNS).map(([column, cell]) => (
                <Table.Td key={column} data-column={column}>
                  {cell(token)}
                </Table.Td>
              ))}
              <Table.Td>
                <Group gap={6} wrap="nowrap" justify="flex-end">
                  <Button variant="default" size="xs" onClick={() => setRenaming(token)}>
                    Edit
                  </Button>
                  <ActionButton size="xs" c="var(--bad)" action={() => deleteToken(token)}>
                    Delete
                  </ActionButton>
                </Group>
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {renaming && <RenameTokenDialog token={renaming} onClose={() => setRenaming(undefined)} />}
    </>
  );
}
