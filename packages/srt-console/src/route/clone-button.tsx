import { Button, TextInput } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { Copy } from "lucide-react";
import { useLocation } from "wouter";
import { change } from "../api/tools.ts";
import type { Route } from "../api/types.ts";
import { assertFilled } from "../refusal.ts";
import { routePath } from "../route-path.ts";
import { useSubmit } from "../ui/form.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { IfAllowed } from "../ui/if-allowed.tsx";
import { leaveNotes } from "../ui/saved-notes.tsx";

export function CloneButton({ route }: { route: Route }) {
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <>
      <IfAllowed to="clone_route">
        <Button variant="default" leftSection={<Copy size={14} />} onClick={open}>
          Clone
        </Button>
      </IfAllowed>
      {isOpen && <CloneDialog route={route} onClose={close} />}
    </>
  );
}

function CloneDialog({ route, onClose }: { route: Route; onClose(): void }) {
  const [, navigate] = useLocation();
  const [name, setName] = useInputState(`${route.name} copy`);
  const submit = useSubmit(
    async () => {
      assertFilled("name", name);
      navigate(routePath(await change("clone_route", { route_id: route.id, name }, leaveNotes)));
    },
    (field) => (/^(route\.)?name$/.test(field) ? "name" : undefined),
  );
  return (
    <FormDialog title={`Clone ${route.name}`} action="Clone" submit={submit} onClose={onClose}>
      <TextInput
        label="Name of the copy"
        description="It is made stopped, with ports or stream ids and passphrases of its own. Whatever would dial or send to the same place as the original is disabled."
        autoComplete="off"
        data-autofocus
        value={name}
        onChange={setName}
        error={submit.errors.name}
      />
    </FormDialog>
  );
}
