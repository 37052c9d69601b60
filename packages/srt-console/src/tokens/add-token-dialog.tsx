import { Fieldset, NativeSelect, Stack, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { request } from "../api/request.ts";
import { attempting } from "../attempts.ts";
import { type Rights, useMe } from "../me.ts";
import { RightsFields } from "../rights/rights-fields.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { DialogButtons } from "../ui/dialog-buttons.tsx";
import { Form, useSubmit } from "../ui/form.tsx";
import { atFields } from "../ui/place-errors.ts";
import { TokenSecret } from "./token-secret.tsx";

const LIFETIMES = [
  { value: "never", label: "Never" },
  { value: "1d", label: "In a day" },
  { value: "7d", label: "In 7 days" },
  { value: "30d", label: "In 30 days" },
  { value: "90d", label: "In 90 days" },
  { value: "365d", label: "In a year" },
];

/** Asks for a new token's settings, then shows its secret, which lives only as long as this dialog. */
export function AddTokenDialog({ onClose }: { onClose(): void }) {
  const [name, setName] = useInputState("");
  const [rights, setRights] = useState<Rights>({ role: "read", tags: useMe().tags });
  const [expires, setExpires] = useInputState("never");
  const [secret, setSecret] = useState<string>();

  async function create() {
    const body = { token: { name, scope: rights.role, tags: rights.tags, expires } };
    return (await request<{ data: { id: string; token: string } }>("POST", "/tokens", { body })).data;
  }
  const submit = useSubmit(
    async () => setSecret((await create()).token),
    atFields("name", "scope", "tags", "expires"),
  );
  // After a lost reply only the same request finds out what was made, so the fields stay as they were sent.
  const isUnseen = submit.isInDoubt && Object.keys(submit.errors).length === 0 && submit.attempts.size > 0;

  const withdraw = useMutation({
    async mutationFn() {
      try {
        await request("DELETE", `/tokens/${(await attempting(submit.attempts, create)).id}`);
      } catch (cause) {
        throw new Error(`If a token "${name}" is in the list, delete it: nobody has seen its secret.`, {
          cause,
        });
      }
    },
  });
  const onGone = useEffectEvent(() => isUnseen && withdraw.mutate());
  useEffect(() => () => void onGone(), []);

  return (
    <Dialog title={secret ? "Copy your MCP token" : "Add token"} size={secret ? 620 : "md"} onClose={onClose}>
      {secret ? (
        <TokenSecret secret={secret} onDone={onClose} />
      ) : (
        <Form submit={submit}>
          <Fieldset variant="unstyled" miw={0} disabled={isUnseen}>
            <Stack>
              <TextInput
                label="Name"
                placeholder="Such as: Cursor on my laptop"
                autoComplete="off"
                data-autofocus
                readOnly={submit.isPending}
                value={name}
                onChange={setName}
                error={submit.errors.name}
              />
              <RightsFields
                roleLabel="Scope"
                value={rights}
                onChange={setRights}
                errors={submit.errors}
                readOnly={submit.isPending}
              />
              <NativeSelect
                label="Expires"
                data={LIFETIMES}
                value={expires}
                onChange={(event) => submit.isPending || setExpires(event)}
                error={submit.errors.expires}
              />
            </Stack>
          </Fieldset>
          <DialogButtons action="Save" onCancel={onClose} />
        </Form>
      )}
    </Dialog>
  );
}
