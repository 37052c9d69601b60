import { NativeSelect, Radio, Stack, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import { request } from "../api/request.ts";
import { capitalised } from "../format.ts";
import { Dialog } from "../ui/dialog.tsx";
import { DialogButtons } from "../ui/dialog-buttons.tsx";
import { Form, useSubmit } from "../ui/form.tsx";
import { TokenSecret } from "./token-secret.tsx";

const SCOPES = {
  read: "Sees routes, health and history.",
  operate: "Also starts, stops and switches.",
  admin: "Also creates, edits and deletes, and can reveal passphrases.",
};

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
  const [scope, setScope] = useState("admin");
  const [expires, setExpires] = useInputState("never");
  const [secret, setSecret] = useState<string>();
  const submit = useSubmit(
    async () => {
      const body = { token: { name, scope, expires } };
      setSecret((await request<{ data: { token: string } }>("POST", "/tokens", { body })).data.token);
    },
    (field) => (field === "name" ? field : undefined),
  );

  return (
    <Dialog
      title={secret ? "Copy your MCP token" : "Add token"}
      size={secret ? 620 : "md"}
      // A stray click must not lose the only copy.
      closeOnClickOutside={!secret}
      onClose={onClose}
    >
      {secret ? (
        <TokenSecret secret={secret} onDone={onClose} />
      ) : (
        <Form submit={submit}>
          <TextInput
            label="Name"
            placeholder="Such as: Cursor on my laptop"
            data-autofocus
            value={name}
            onChange={setName}
            error={submit.errors.name}
          />
          <Radio.Group label="Scope" value={scope} onChange={setScope}>
            <Stack gap="xs" mt={6}>
              {Object.entries(SCOPES).map(([value, description]) => (
                <Radio key={value} value={value} label={capitalised(value)} description={description} />
              ))}
            </Stack>
          </Radio.Group>
          <NativeSelect label="Expires" data={LIFETIMES} value={expires} onChange={setExpires} />
          <DialogButtons action="Save" onCancel={onClose} />
        </Form>
      )}
    </Dialog>
  );
}
