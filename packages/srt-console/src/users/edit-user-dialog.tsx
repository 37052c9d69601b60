import { Text } from "@mantine/core";
import { useState } from "react";
import { type Rights, type User, useMe } from "../me.ts";
import { RightsFields } from "../rights/rights-fields.tsx";
import { confirm } from "../ui/confirm.tsx";
import { type Submit, useSubmit } from "../ui/form.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { atFields } from "../ui/place-errors.ts";
import { isSameRights, rightsUpdate } from "./rights-update.ts";
import { readUsers, updateUser } from "./users.ts";

const OWN_RIGHTS = {
  title: "Change your own rights?",
  question: "Only another admin can give back what you give up.",
  action: "Change them",
};

export function EditUserDialog({ user, onClose }: { user: User; onClose(): void }) {
  const isMe = useMe().id === user.id;
  const [rights, setRights] = useState<Rights>(user);
  const isDirty = !isSameRights(user, rights);
  const submit: Submit = useSubmit(
    async () => {
      if (isDirty && isMe) await confirm(OWN_RIGHTS);
      if (isDirty || submit.isInDoubt) {
        const now = (await readUsers()).find(({ id }) => id === user.id);
        await updateUser(user, rightsUpdate(user, rights, now ?? user));
      }
      onClose();
    },
    atFields("role", "tags"),
  );
  return (
    <FormDialog title={`Edit ${user.name}`} action="Save" submit={submit} isDirty={isDirty} onClose={onClose}>
      <RightsFields roleLabel="Role" value={rights} onChange={setRights} errors={submit.errors} />
      <Text size="sm" c="dimmed">
        It holds at once, and their tokens lose whatever they lose.
      </Text>
    </FormDialog>
  );
}
