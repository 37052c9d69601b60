import { Button, Group, Text } from "@mantine/core";
import { capitalised } from "@patchbay/wording";
import { useState } from "react";
import { request } from "../api/request.ts";
import { dayAndMinute } from "../format.ts";
import { Reach } from "../rights/reach.tsx";
import { DataTable } from "../tables/data-table.tsx";
import { ActionButton } from "../ui/action-button.tsx";
import { confirm } from "../ui/confirm.tsx";
import { Expiry } from "./expiry.tsx";
import { RenameTokenDialog } from "./rename-token-dialog.tsx";
import type { OwnedToken as Token } from "./tokens.ts";

const remark = (text: string) => (
  <Text size="xs" c="dimmed">
    {text}
  </Text>
);

const COLUMNS = {
  Name: ({ name, client }: Token) => (
    <>
      {name}
      {client && remark(`Granted to ${client}`)}
    </>
  ),
  Scope: ({ scope }: Token) => capitalised(scope),
  Routes: ({ tags }: Token) => <Reach tags={tags} />,
  Owner: ({ owner_name }: Token) => (
    <Text inherit miw="4em" style={{ overflowWrap: "anywhere" }}>
      {owner_name ?? "Nobody"}
    </Text>
  ),
  Created: ({ inserted_at }: Token) => dayAndMinute(inserted_at),
  Expires: ({ expires_at, client }: Token) => (
    <>
      {expires_at ? <Expiry at={expires_at} /> : "Never"}
      {client && remark("Unless it is used")}
    </>
  ),
  "Last used": ({ last_used_at }: Token) => (last_used_at ? dayAndMinute(last_used_at) : "Not yet"),
};

async function deleteToken({ id, name, client }: Token) {
  await confirm(
    client
      ? {
          title: "Revoke this grant?",
          question: `"${name}" loses access at once, until someone signs in from that assistant again.`,
          action: "Revoke",
        }
      : {
          title: "Delete this token?",
          question: `Any client that uses "${name}" loses access at once. This cannot be undone.`,
          action: "Delete",
        },
  );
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
              {token.client ? "Revoke" : "Delete"}
            </ActionButton>
          </Group>
        )}
      />
      {renaming && <RenameTokenDialog token={renaming} onClose={() => setRenaming(undefined)} />}
    </>
  );
}
