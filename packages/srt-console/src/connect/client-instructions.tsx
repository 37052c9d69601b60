import { Stack, Text } from "@mantine/core";
import type { Instructions } from "@patchbay/srt-toolkit";
import { words } from "../format.ts";
import { CodeText } from "../ui/code-text.tsx";
import { CopyButton } from "../ui/copy-button.tsx";

/** An ffmpeg option keeps its spelling. */
const settingLine = ([name, value]: [string, unknown]) =>
  `${name.startsWith("-") ? name : words(name)}: ${value}`;

export function ClientInstructions({ url, fields, note }: Instructions) {
  const settings = fields && Object.entries(fields).map(settingLine).join("\n");
  return (
    <Stack gap="xs">
      {url && <Copyable text={url} label="Copy URL" />}
      {settings && <Copyable text={settings} label="Copy settings" />}
      {note && (
        <Text size="sm" c="dimmed">
          {note}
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
