import { Button, Group } from "@mantine/core";
import type { Token } from "@patchbay/tokens";
import { useState } from "react";
import { request } from "../api/request.ts";
import { capitalised, dayAndMinute } from "../format.ts";
import { DataTable } from "../tables/data-table.tsx";
import { ActionButton } from "../ui/action-button.tsx";
import { confirm } from "../ui/confirm.tsx";
import { Expiry } from "./expiry.tsx";
import { RenameTokenDialog } from "./rename-token-dialog.tsx";

const COLUMNS = {
  Name: ({ name }: Token) => name,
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
  return (
    <>
      <DataTable
        label="MCP tokens"
        columns={COLUMNS}
        rows={tokens}
        keyOf={({ id }) => id}
        empty="No tokens yet. Until you add one, no MCP client can connect."
        actions={(token) => (
          <Group gap={6} wrap="nowrap" justify="flex-end">
            <Button variant="default" size="xs" onClick={() => setRenaming(token)}>
              Edit
            </Button>
            <ActionButton size="xs" c="var(--bad)" action={() => deleteToken(token)}>
              Delete
            </ActionButton>
          </Group>
        )}
      />
      {renaming && <RenameTokenDialog token={renaming} onClose={() => setRenaming(undefined)} />}
    </>
  );
}
