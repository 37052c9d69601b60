import { Checkbox, NativeSelect, TagsInput, TextInput } from "@mantine/core";
import { useTagNames } from "../api/use-tag-names.ts";
import { Section } from "../ui/section.tsx";
import classes from "./fields.module.css";
import { NodeField } from "./node-field.tsx";
import { binders, FAILOVER_MODES, type RouteFieldProps } from "./route-draft.ts";

const MODES = Object.entries(FAILOVER_MODES).map(([value, label]) => ({ value, label }));

export function GeneralFields(props: RouteFieldProps) {
  const { draft, onChange, errors } = props;
  const { text, check } = binders(props);
  const known = useTagNames();
  return (
    <Section title="General">
      <div className={classes.grid}>
        <TextInput label="Route name" autoComplete="off" {...text("name")} />
        <TagsInput
          className={classes.wide}
          label="Tags"
          description="Enter or a comma ends a tag."
          data={known}
          value={draft.tags}
          onChange={(tags) => onChange({ ...draft, tags })}
          error={errors.tags}
        />
      </div>
      <NodeField {...props} />
      <Checkbox label="Start whenever the gateway starts" {...check("enabled")} />
      <Checkbox
        label="Protected"
        description="Whatever would interrupt the route is refused. An assistant cannot clear this."
        {...check("protected")}
      />
      <Checkbox
        label="Watch the picture"
        description="Reports black, frozen and silent. It decodes a little of the stream, which costs CPU."
        {...check("watch_picture")}
      />
    </Section>
  );
}

export function FailoverFields(props: RouteFieldProps) {
  const { text } = binders(props);
  return (
    <Section title="Failover">
      <NativeSelect
        label="When the active source goes silent"
        data={MODES}
        maw={360}
        {...text("backup_mode")}
      />
      <div className={classes.grid}>
        <TextInput
          label="Switch after (ms)"
          placeholder="500"
          inputMode="numeric"
          {...text("backup_switch_after_ms")}
        />
        <TextInput
          label="Pause between switches (ms)"
          placeholder="10000"
          inputMode="numeric"
          {...text("backup_cooldown_ms")}
        />
        <TextInput
          label="Return once stable for (ms)"
          placeholder="15000"
          inputMode="numeric"
          description="Only when it returns to the primary."
          {...text("backup_primary_stable_ms")}
        />
        <TextInput
          label="Merge window (ms)"
          placeholder="200"
          inputMode="numeric"
          description="Only when it merges. The stream is delayed by this."
          {...text("backup_merge_window_ms")}
        />
      </div>
    </Section>
  );
}
