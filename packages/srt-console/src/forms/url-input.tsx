import { Button, Group, Stack, Text, TextInput } from "@mantine/core";
import type { FormInput } from "@patchbay/srt-toolkit";
import { useMutation } from "@tanstack/react-query";
import { Refusal } from "../refusal.ts";
import { keepFocus } from "../ui/keep-focus.ts";
import { Notice } from "../ui/notice.tsx";
import type { EndpointDraft } from "./endpoint-draft.ts";
import { emptied, filledIn, leftovers } from "./pasted-url.ts";
import type { LoadedForm } from "./with-form.tsx";

export interface DraftProps {
  form: LoadedForm;
  draft: EndpointDraft;
  onChange(change: (draft: EndpointDraft) => EndpointDraft): void;
  errorAt(input: string): string | undefined;
}

/** Fills the fields from a URL as soon as one is pasted, or one that was typed is entered. */
export function UrlInput(props: DraftProps) {
  const { form, draft, onChange, errorAt } = props;
  const reading = useMutation({
    mutationFn: form.readUrl,
    meta: { showsErrors: true },
    onSuccess: (read, url) => onChange((now) => (now.url === url ? filledIn(form, now, read) : now)),
  });
  const { error } = reading;
  const problem = error instanceof Refusal ? (error.fields.url ?? error.message) : error?.message;
  const read = (url: string) => url.trim() && reading.mutate(url);

  return (
    <Stack gap="xs">
      <Group gap="xs" align="flex-start" wrap="nowrap">
        <TextInput
          flex={1}
          miw={0}
          label="Paste a URL"
          placeholder="srt://0.0.0.0:9000?mode=listener&latency=200"
          description="Optional. The gateway's end of an SRT, UDP, RTP or RTMP link, to fill in the fields below."
          inputMode="url"
          autoComplete="off"
          spellCheck={false}
          value={draft.url}
          onChange={({ target: { value: url }, nativeEvent }) => {
            reading.reset();
            onChange((now) => ({ ...now, url }));
            if (/Paste|Drop/.test((nativeEvent as InputEvent).inputType)) read(url);
          }}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            read(draft.url);
          }}
          error={draft.url ? (problem ?? errorAt("url")) : undefined}
        />
        <Button variant="default" mt={25} aria-busy={reading.isPending} onClick={() => read(draft.url)}>
          Fill in
        </Button>
      </Group>
      <div role="status" hidden={!draft.pasted}>
        {draft.pasted && <Outcome {...props} notes={draft.pasted.notes} />}
      </div>
    </Stack>
  );
}

const labelsOf = (inputs: FormInput[]) => inputs.map(({ label }) => label).join("; ");

function Outcome({ form, draft, onChange, errorAt, notes }: DraftProps & { notes: string[] }) {
  const { kept, doubtful } = leftovers(form, draft);
  const told = [
    "Filled in from the URL.",
    ...notes,
    kept.length > 0 && `Kept as before, since the URL does not give it: ${labelsOf(kept)}.`,
  ];
  const error = errorAt("pasted");
  const keep = (now: EndpointDraft) => ({ ...now, pasted: now.pasted && { ...now.pasted, doubtful: [] } });
  const answer = { variant: "default", size: "xs", ref: keepFocus };
  return (
    <Stack gap="xs">
      <Text size="sm">{told.filter(Boolean).join(" ")}</Text>
      {doubtful.length > 0 && (
        <Notice tone={error ? "bad" : "warning"}>
          <div tabIndex={-1} data-form-error={error}>
            The URL names another peer, and would get the old one's: {labelsOf(doubtful)}. {error}
          </div>
          <Group gap="xs" mt="xs">
            <Button {...answer} onClick={() => onChange((now) => emptied(now, doubtful))}>
              Remove for the new peer
            </Button>
            <Button {...answer} onClick={() => onChange(keep)}>
              Keep for the new peer
            </Button>
          </Group>
        </Notice>
      )}
    </Stack>
  );
}
