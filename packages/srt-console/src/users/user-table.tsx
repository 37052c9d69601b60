import { Button, Group, Text } from "@mantine/core";
import { capitalised } from "@patchbay/wording";
import { useState } from "react";
import { request } from "../api/request.ts";
import { type User, useMe } from "../me.ts";
import { Reach } from "../rights/reach.tsx";
import { DataTable } from "../tables/data-table.tsx";
import { readTokens } from "../tokens/tokens.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { confirm } from "../ui/confirm.tsx";
import { IfAllowed } from "../ui/if-allowed.tsx";
import { EditUserDialog } from "./edit-user-dialog.tsx";
import { SetPasswordDialog } from "./set-password-dialog.tsx";

function UserName({ id, name }: User) {
  return useMe().id === id ? `${name} (you)` : name;
}

const COLUMNS = {
  Name: (user: User) => <UserName {...user} />,
  Role: ({ role }: User) => capitalised(role),
  Routes: ({ tags }: User) => <Reach tags={tags} />,
};

async function removeUser({ id, name }: User, isMe: boolean) {
  const tokens = (await readTokens()).filter(({ owner }) => owner === id);
  const signedOut = isMe ? "This is you. You are" : `"${name}" is`;
  await confirm({
    title: "Remove this user?",
    question: `${signedOut} signed out at once, and this cannot be undone.${tokens.length > 0 ? " These tokens end too:" : ""}`,
    lines: tokens.map((token) => token.name),
    action: "Remove",
  });
  await request("DELETE", `/users/${id}`);
}

export function UserTable({ users }: { users: User[] }) {
  const me = useMe();
  const [editing, setEditing] = useState<User>();
  const [resetting, setResetting] = useState<User>();

  function actions(user: User) {
    if (user.first_admin) {
      return (
        <Text size="xs" c="dimmed">
          The first admin is set where the gateway starts.
        </Text>
      );
    }
    return (
      <IfAllowed to="manage_users">
        <Group gap={6} wrap="nowrap" justify="flex-end">
          <Button variant="default" size="xs" onClick={() => setEditing(user)}>
            Edit
          </Button>
          {/* Your own is changed under Account, with the current one. */}
          {user.id !== me.id && (
            <Button variant="default" size="xs" onClick={() => setResetting(user)}>
              Set password
            </Button>
          )}
          <ActionButton size="xs" c="var(--bad)" action={() => removeUser(user, user.id === me.id)}>
            Remove
          </ActionButton>
        </Group>
      </IfAllowed>
    );
  }

  return (
    <>
      <DataTable
        label="Users"
        columns={COLUMNS}
        rows={users}
        keyOf={({ id }) => id}
        empty="No users within your tags."
        actions={actions}
      />
      {editing && <EditUserDialog user={editing} onClose={() => setEditing(undefined)} />}
      {resetting && <SetPasswordDialog user={resetting} onClose={() => setResetting(undefined)} />}
    </>
  );
}
