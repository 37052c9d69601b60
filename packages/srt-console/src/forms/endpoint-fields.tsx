import { Checkbox, Group, NativeSelect, SegmentedControl, Stack, TextInput } from "@mantine/core";
import type { EndpointKind } from "../api/types.ts";
import { ENDPOINT_TYPES, type EndpointDraft, type EndpointType } from "./endpoint-draft.ts";
import { EndpointInput } from "./endpoint-input.tsx";
import { type InputName, type Inputs, inputsFor } from "./endpoint-inputs.ts";
import classes from "./fields.module.css";

const WAYS = [
  { value: "fields", label: "Fill in fields" },
  { value: "url", label: "Paste a URL" },
];

const TYPE_DESCRIPTIONS: Record<EndpointType, string> = {
  listener: "The other end dials in.",
  caller: "The gateway dials the other end.",
  rendezvous: "Both ends dial each other.",
  udp: "MPEG-TS, unicast or multicast.",
  rtp: "MPEG-TS in RTP.",
};

export interface EndpointFieldsProps {
  kind: EndpointKind;
  draft: EndpointDraft;
  onChange(draft: EndpointDraft): void;
  errorAt(input: string): string | undefined;
  hasPassphrase?: boolean;
}

export function EndpointFields(props: EndpointFieldsProps) {
  const { kind, draft, onChange, errorAt } = props;
  const set = (changes: Partial<EndpointDraft>) => onChange({ ...draft, ...changes });
  const { main, more } = inputsFor(kind, draft);
  const types = Object.entries(ENDPOINT_TYPES)
    .filter(([type]) => kind === "source" || type !== "rtp")
    .map(([value, { label }]) => ({ value, label }));
  const render = (inputs: Inputs) =>
    Object.entries(inputs).map(([name, text]) => (
      <EndpointInput key={name} name={name as InputName} text={text} {...props} />
    ));

  return (
    <Stack gap="sm">
      <Group gap="xs">
        <SegmentedControl
          aria-label="How to give the address"
          size="xs"
          data={WAYS}
          value={draft.byUrl ? "url" : "fields"}
          onChange={(way) => set({ byUrl: way === "url" })}
        />
        <Checkbox
          ml="auto"
          label="Enabled"
          checked={draft.enabled}
          onChange={(event) => set({ enabled: event.target.checked })}
        />
      </Group>
      <div className={classes.grid}>
        <TextInput
          className={draft.byUrl ? undefined : classes.wide}
          label="Name"
          placeholder="Optional"
          value={draft.name}
          onChange={(event) => set({ name: event.target.value })}
          error={errorAt("name")}
        />
        {draft.byUrl ? (
          <TextInput
            className={classes.wide}
            label="URL"
            placeholder="srt://0.0.0.0:9000?mode=listener&latency=200"
            description="The gateway's end of the link, as srt://, udp:// or rtp://. Latency is in milliseconds."
            inputMode="url"
            autoComplete="off"
            spellCheck={false}
            value={draft.url}
            onChange={(event) => set({ url: event.target.value })}
            error={errorAt("url")}
          />
        ) : (
          <>
            <NativeSelect
              label="Type"
              description={TYPE_DESCRIPTIONS[draft.type]}
              data={types}
              value={draft.type}
              onChange={(event) => onChange(retyped(draft, event.target.value as EndpointType))}
            />
            {render(main)}
          </>
        )}
      </div>
      {!draft.byUrl && (
        <details className={classes.more}>
          <summary>More options</summary>
          <div className={classes.grid}>{render(more)}</div>
        </details>
      )}
    </Stack>
  );
}

/** The port in view stays in view. A listener's address would otherwise live on, unseen, as a caller's bind. */
function retyped(draft: EndpointDraft, type: EndpointType): EndpointDraft {
  if (type === "listener") return { ...draft, type, localaddress: "", localport: draft.port };
  if (draft.type === "listener")
    return { ...draft, type, port: draft.localport, localaddress: "", localport: "" };
  return { ...draft, type };
}
