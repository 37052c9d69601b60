import { Code, NativeSelect, Stack, Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { CLIENTS, clientConfig } from "@patchbay/tool-registry-mcp/client-config";
import { CodeText } from "../ui/code-text.tsx";
import { CopyButton } from "../ui/copy-button.tsx";

/** The config for the client that the user picks. Its URL is the one that reached this page. */
export function ClientConfig({ token }: { token: string }) {
  const [client, setClient] = useInputState<string>(CLIENTS[0]);
  const target = { serverName: "patchbay", url: `${location.origin}/mcp?toolsets=all`, token };
  const choices = CLIENTS.map((value) => ({
    value,
    label: clientConfig({ client: value, ...target }).label,
  }));
  const { file, text } = clientConfig({ client, ...target });
  return (
    <Stack gap="xs">
      <NativeSelect label="Client" data={choices} value={client} onChange={setClient} maw={240} />
      <Text size="sm">
        Put this in <Code>{file}</Code>:
      </Text>
      <CodeText>{text}</CodeText>
      <CopyButton text={text} label="Copy config" w="fit-content" />
    </Stack>
  );
}
