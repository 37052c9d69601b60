import { useState } from "react";
import { useLocation } from "wouter";
import { change } from "../api/tools.ts";
import type { EndpointKind, Route } from "../api/types.ts";
import { routePath } from "../route-path.ts";
import { ScheduleFields } from "../schedule/schedule-fields.tsx";
import { Form, useSubmit } from "../ui/form.tsx";
import { ALL_ROUTES, Page } from "../ui/page.tsx";
import { leaveNotes } from "../ui/saved-notes.tsx";
import { isSame } from "./changes.ts";
import { draftOf, type EndpointDraft, inputForField, isEdited } from "./endpoint-draft.ts";
import { newEndpointFields } from "./endpoint-patch.ts";
import { changing, NewEndpoints, newRow, type Row } from "./new-endpoints.tsx";
import { FORM_WIDTH, PageButtons } from "./page-buttons.tsx";
import { readyDraft } from "./ready-draft.ts";
import { NEW_ROUTE, routeInputFor } from "./route-draft.ts";
import { FailoverFields, GeneralFields } from "./route-fields.tsx";
import { SlateFields, uploadStill } from "./slate-fields.tsx";
import { type LoadedForm, WithForm } from "./with-form.tsx";

const KINDS = ["source", "destination"] as const;

export function NewRoutePage() {
  return (
    <WithForm kind="source">
      {(source) => (
        <WithForm kind="destination">
          {(destination) => <NewRouteForm forms={{ source, destination }} />}
        </WithForm>
      )}
    </WithForm>
  );
}

function NewRouteForm({ forms }: { forms: Record<EndpointKind, LoadedForm> }) {
  const [, navigate] = useLocation();
  const [draft, setDraft] = useState(NEW_ROUTE);
  const [still, setStill] = useState<File | null>(null);
  const [rows, setRows] = useState(() => ({
    source: [newRow(forms.source)],
    destination: [newRow(forms.destination)],
  }));
  const changeRows = (kind: EndpointKind, to: (rows: Row[]) => Row[]) =>
    setRows((now) => ({ ...now, [kind]: to(now[kind]) }));

  function inputFor(path: string) {
    const [, kind, index, field] = /^(source|destination)s\.(\d+)\.(.+)$/.exec(path) ?? [];
    if (!field) return routeInputFor(path, draft, rows.source.length > 1);
    const row = rows[kind as EndpointKind][Number(index)];
    const input = row && inputForField(draftOf(forms[kind as EndpointKind]), row.draft, field);
    return input && `${kind}s.${index}.${input}`;
  }

  const ready = (kind: EndpointKind) =>
    Promise.all(
      rows[kind].map(({ key, draft: typed }, index) => {
        const show = (read: EndpointDraft) =>
          changeRows(
            kind,
            changing(key, () => read),
          );
        return readyDraft(forms[kind], typed, show, `${kind}s.${index}.`);
      }),
    );

  const submit = useSubmit(async () => {
    const [sources, destinations] = await Promise.all([ready("source"), ready("destination")]);
    const notes = [...sources, ...destinations].flatMap(({ pasted }) => pasted?.notes ?? []);
    // Only a route that exists can be given a still.
    const image = draft.slate === "image" && still;
    const route = {
      ...draft,
      ...(image && { slate: "off" }),
      sources: sources.map(newEndpointFields),
      destinations: destinations.map(newEndpointFields),
    };
    const created = await change<Route>("create_route", { route }, (more) => notes.push(...more));
    if (image)
      await uploadStill(created, image).catch(({ message }) => notes.push(`It has no still yet. ${message}`));
    leaveNotes(notes);
    navigate(routePath(created), { replace: true });
  }, inputFor);

  const isTyped = (kind: EndpointKind) => rows[kind].some((row) => isEdited(draftOf(forms[kind]), row.draft));
  const fields = { draft, onChange: setDraft, errors: submit.errors };
  return (
    <Page title="New route" back={ALL_ROUTES} width={FORM_WIDTH}>
      <Form submit={submit} isDirty={!isSame(draft, NEW_ROUTE) || KINDS.some(isTyped)}>
        <GeneralFields {...fields} />
        {KINDS.map((kind) => (
          <NewEndpoints
            key={kind}
            kind={kind}
            form={forms[kind]}
            rows={rows[kind]}
            errors={submit.errors}
            onChange={(to) => changeRows(kind, to)}
            // Errors go by position, which a removal shifts.
            onRemoved={submit.reset}
          />
        ))}
        {rows.source.length > 1 && <FailoverFields {...fields} />}
        <SlateFields {...fields} still={still} onStill={setStill} />
        <ScheduleFields {...fields} onRemoved={submit.reset} />
        <PageButtons action="Create route" cancelTo="/" />
      </Form>
    </Page>
  );
}
