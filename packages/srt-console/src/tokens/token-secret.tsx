import { Button, Divider, Stack } from "@mantine/core";
import { CodeText } from "../ui/code-text.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { useLeaveGuard } from "../ui/leave-guard.ts";
import { Notice } from "../ui/notice.tsx";
import { ClientConfig } from "./client-config.tsx";

const ONLY_COPY = {
  title: "Have you copied the secret?",
  question: "It cannot be shown again.",
  action: "I have copied it",
  cancel: "Show it",
};

export function TokenSecret({ secret, onDone }: { secret: string; onDone(): void }) {
  useLeaveGuard(ONLY_COPY);
  return (
    <Stack gap="sm">
      <Notice tone="warning">This is the only time that it is shown. The gateway keeps only its hash.</Notice>
      <CodeText>{secret}</CodeText>
      <CopyButton text={secret} label="Copy token" variant="filled" w="fit-content" autoFocus />
      <Divider my={4} />
      <ClientConfig token={secret} />
      <Button variant="default" ml="auto" onClick={onDone}>
        Done
      </Button>
    </Stack>
  );
}
