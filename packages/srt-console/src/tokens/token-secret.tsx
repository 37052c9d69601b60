import { Button, Divider, Stack } from "@mantine/core";
import { CodeText } from "../ui/code-text.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { Notice } from "../ui/notice.tsx";
import { ClientConfig } from "./client-config.tsx";

export function TokenSecret({ secret, onDone }: { secret: string; onDone(): void }) {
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
