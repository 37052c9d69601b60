import { Button, Fieldset } from "@mantine/core";
import { capitalised } from "@patchbay/wording";
import { Plus } from "lucide-react";
import type { EndpointKind } from "../api/types.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { confirm } from "../ui/confirm.tsx";
import { Section } from "../ui/section.tsx";
import { draftOf, type EndpointDraft, isEdited } from "./endpoint-draft.ts";
import { EndpointFields } from "./endpoint-fields.tsx";
import classes from "./fields.module.css";
import type { LoadedForm } from "./with-form.tsx";

export interface Row {
  key: number;
  draft: EndpointDraft;
}

let rowsMade = 0;
export const newRow = (form: LoadedForm): Row => ({ key: rowsMade++, draft: draftOf(form) });

export const changing = (key: number, change: (draft: EndpointDraft) => EndpointDraft) => (rows: Row[]) =>
  rows.map((row) => (row.key === key ? { key, draft: change(row.draft) } : row));

interface Props {
  kind: EndpointKind;
  form: LoadedForm;
  rows: Row[];
  errors: Record<string, string>;
  onChange(change: (rows: Row[]) => Row[]): void;
  onRemoved(): void;
}

function legendOf(kind: EndpointKind, index: number): string {
  if (kind === "destination") return `Destination ${index + 1}`;
  return index === 0 ? "Primary source" : `Backup source ${index}`;
}

/** The sources or the destinations of a route that is being created. */
export function NewEndpoints({ kind, form, rows, errors, onChange, onRemoved }: Props) {
  async function remove({ key, draft }: Row) {
    if (isEdited(draftOf(form), draft))
      await confirm({
        title: `Remove this ${kind}?`,
        question: "What you typed in it is lost.",
        action: "Remove",
      });
    onChange((now) => now.filter((row) => row.key !== key));
    onRemoved();
  }

  return (
    <Section title={`${capitalised(kind)}s`}>
      {rows.map((row, index) => (
        <Fieldset key={row.key} legend={legendOf(kind, index)} className={classes.endpoint} p="md" pt="xs">
          <EndpointFields
            form={form}
            draft={row.draft}
            onChange={(change) => onChange(changing(row.key, change))}
            errorAt={(input) => errors[`${kind}s.${index}.${input}`]}
          />
          <ActionButton size="compact-xs" className={classes.remove} action={() => remove(row)}>
            Remove
          </ActionButton>
        </Fieldset>
      ))}
      <Button
        variant="default"
        w="fit-content"
        leftSection={<Plus size={16} />}
        onClick={() => onChange((now) => [...now, newRow(form)])}
      >
        {kind === "source" && rows.length > 0 ? "Add a backup source" : `Add a ${kind}`}
      </Button>
    </Section>
  );
}
