import { Button, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useMay } from "../me.ts";
import { Pending } from "../ui/pending.tsx";
import { Section } from "../ui/section.tsx";
import { AddUserDialog } from "./add-user-dialog.tsx";
import { UserTable } from "./user-table.tsx";
import { readUsers } from "./users.ts";

export function UsersPage() {
  const [isAdding, { open, close }] = useDisclosure();
  const isAllowed = useMay()("manage_users");
  const { data, error } = useQuery({
    queryKey: ["users"],
    queryFn: readUsers,
    refetchInterval: 10_000,
    enabled: isAllowed,
  });
  return (
    <>
      <Section
        title="Users"
        actions={
          isAllowed && (
            <Button leftSection={<Plus size={16} />} onClick={open}>
              Add user
            </Button>
          )
        }
      >
        <Text size="sm" c="dimmed">
          Give each person and each wall a user of their own, so that you can see who did what, and sign out
          one alone.
        </Text>
        {error && data && <Pending error={error} />}
        {data ? <UserTable users={data} /> : <Pending error={error} />}
      </Section>
      {isAdding && <AddUserDialog onClose={close} />}
    </>
  );
}
