import { Radio, Stack, TagsInput } from "@mantine/core";
import { capitalised } from "@patchbay/wording";
import { useState } from "react";
import { useTagNames } from "../api/use-tag-names.ts";
import { type Rights, useMe } from "../me.ts";

const ROLE_MEANINGS: Record<string, string> = {
  read: "Sees routes, health and history.",
  operate: "Also starts, stops and switches.",
  admin: "Also creates, edits and deletes, and can reveal passphrases.",
};

interface Props {
  /** A token's role is called its scope. */
  roleLabel: "Role" | "Scope";
  value: Rights;
  onChange(value: Rights): void;
  errors: Record<string, string>;
  readOnly?: boolean;
}

/** A role and a limit to tags, out of those that the login may give. */
export function RightsFields({ roleLabel, value, onChange, errors, readOnly }: Props) {
  const me = useMe();
  const known = useTagNames();
  // They outlast a look at "All routes".
  const [typed, setTyped] = useState(value.tags ?? []);
  return (
    <>
      <Radio.Group
        label={roleLabel}
        value={value.role}
        onChange={(role) => onChange({ ...value, role })}
        error={errors.role ?? errors.scope}
        readOnly={readOnly}
      >
        <Stack gap="xs" my={6}>
          {me.may_give.map((role) => (
            <Radio key={role} value={role} label={capitalised(role)} description={ROLE_MEANINGS[role]} />
          ))}
        </Stack>
      </Radio.Group>
      {(!me.tags || !value.tags) && (
        <Radio.Group
          label="Routes"
          value={value.tags ? "some" : "all"}
          onChange={(reach) => onChange({ ...value, tags: reach === "all" ? null : typed })}
          error={!value.tags && errors.tags}
          readOnly={readOnly}
        >
          <Stack gap="xs" my={6}>
            <Radio value="all" label="All routes" />
            <Radio value="some" label="Only those with certain tags" />
          </Stack>
        </Radio.Group>
      )}
      {value.tags && (
        <TagsInput
          label="Tags"
          description="A route needs one of these. No other can be seen or used."
          data={me.tags ?? known}
          value={value.tags}
          onChange={(tags) => {
            setTyped(tags);
            onChange({ ...value, tags });
          }}
          error={errors.tags}
          readOnly={readOnly}
        />
      )}
    </>
  );
}
