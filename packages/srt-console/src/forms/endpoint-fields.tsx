import { Checkbox, NativeSelect, Stack, TextInput } from "@mantine/core";
import {
  draftOf,
  type EndpointDraft,
  hiddenInputs,
  isSet,
  retyped,
  typeNamed,
  valueAt,
} from "./endpoint-draft.ts";
import { EndpointInput } from "./endpoint-input.tsx";
import classes from "./fields.module.css";
import { type DraftProps, UrlInput } from "./url-input.tsx";

export function EndpointFields(props: DraftProps) {
  const { form, draft, onChange, errorAt } = props;
  const hidden = hiddenInputs(draftOf(form), draft).map(({ label }) => label.toLowerCase());
  const set = (changes: Partial<EndpointDraft>) => onChange((now) => ({ ...now, ...changes }));
  const inputsThatAre = (advanced: boolean) =>
    draft.type.inputs.filter((input) => (input.advanced ?? false) === advanced);
  const render = (advanced: boolean) =>
    inputsThatAre(advanced).map((input) => (
      <EndpointInput
        key={input.name}
        input={input}
        value={valueAt(draft, input)}
        error={errorAt(input.name)}
        isStored={Boolean(form.stored?.values[input.name])}
        onChange={(value) => onChange((now) => ({ ...now, values: { ...now.values, [input.name]: value } }))}
      />
    ));
  const rare = inputsThatAre(true);
  const rareInUse = rare.filter((input) => isSet(draft, input)).length;

  return (
    <Stack gap="sm">
      <UrlInput {...props} />
      <div className={classes.grid}>
        <TextInput
          className={classes.wide}
          label="Name"
          placeholder="Optional"
          autoComplete="off"
          value={draft.name}
          onChange={(event) => set({ name: event.target.value })}
          error={errorAt("name")}
        />
        <NativeSelect
          label="Type"
          description={draft.type.description}
          data={form.types.map(({ type, title }) => ({ value: type, label: title }))}
          value={draft.type.type}
          onChange={({ target: { value } }) => onChange((now) => retyped(now, typeNamed(form, value)))}
          error={errorAt("type")}
        />
        {render(false)}
      </div>
      {hidden.length > 0 && (
        <Checkbox
          label={`Remove what this type cannot have: ${hidden.join(", ")}`}
          checked={draft.dropsHidden}
          onChange={(event) => set({ dropsHidden: event.target.checked })}
          aria-invalid={Boolean(errorAt("hidden"))}
          error={errorAt("hidden") && "Tick this to go without that protection, or choose another type."}
        />
      )}
      <Checkbox
        label="Enabled"
        checked={draft.enabled}
        onChange={(event) => set({ enabled: event.target.checked })}
      />
      {rare.length > 0 && (
        <details className={classes.more}>
          <summary>More options{rareInUse > 0 && ` (${rareInUse} set)`}</summary>
          <div className={classes.grid}>{render(true)}</div>
        </details>
      )}
    </Stack>
  );
}
