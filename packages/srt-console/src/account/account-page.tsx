import { Button, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { capitalised } from "@patchbay/wording";
import { useMe } from "../me.ts";
import { Reach } from "../rights/reach.tsx";
import { Facts } from "../tables/facts.tsx";
import { IfAllowed } from "../ui/if-allowed.tsx";
import { Section } from "../ui/section.tsx";
import { ChangePasswordDialog } from "./change-password-dialog.tsx";

const WALL = "This screen is signed in as a wall. It can only look, and stays signed in while it is used.";
const FIRST_ADMIN =
  "You are the first admin. Your password is set where the gateway starts, by API_AUTH_PASSWORD or the file patchbay.password.";

export function AccountPage() {
  const { name, role, tags, wall, first_admin } = useMe();
  const [isChanging, { open, close }] = useDisclosure();
  return (
    <Section
      title="Account"
      actions={
        <IfAllowed to="change_password">
          <Button onClick={open}>Change password</Button>
        </IfAllowed>
      }
    >
      <Facts facts={{ "Signed in as": name, Role: capitalised(role), Routes: <Reach tags={tags} /> }} />
      {(wall || first_admin) && (
        <Text size="sm" c="dimmed">
          {wall ? WALL : FIRST_ADMIN}
        </Text>
      )}
      {isChanging && <ChangePasswordDialog onClose={close} />}
    </Section>
  );
}
