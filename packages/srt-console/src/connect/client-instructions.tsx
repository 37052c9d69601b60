import { Stack, Text } from "@mantine/core";
import type { Instructions } from "@patchbay/srt-toolkit";
import { words } from "../format.ts";
import { plainWords } from "../plain-words.ts";
import { CodeText } from "../ui/code-text.tsx";
import { CopyButton } from "../ui/copy-button.tsx";

const settingLine = ([name, value]: [string, unknown]) => `${words(name)}: ${value}`;

export function ClientInstructions({ url, fields, shell, note }: Instructions) {
  const settings = !shell && fields && Object.entries(fields).map(settingLine).join("\n");
  return (
    <Stack gap="xs">
      {url && !(shell && fields) && <Copyable text={url} label="Copy URL" />}
      {shell && <Copyable text={shell} label="Copy for a shell" />}
      {settings && <Copyable text={settings} label="Copy settings" />}
      {note && (
        <Text size="sm" c="dimmed">
          {plainWords(note)}
        </Text>
      )}
    </Stack>
  );
}

function Copyable({ text, label }: { text: string; label: string }) {
  return (
    <>
      <CodeText>{text}</CodeText>
      <CopyButton text={text} label={label} variant="filled" w="fit-content" />
    </>
  );
}
