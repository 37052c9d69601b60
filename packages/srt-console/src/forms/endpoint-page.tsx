import { Paper } from "@mantine/core";
import { useState } from "react";
import { useLocation } from "wouter";
import { change } from "../api/tools.ts";
import type { Endpoint, EndpointKind, Route } from "../api/types.ts";
import { endpointName } from "../endpoint-names.ts";
import { routePath } from "../route-path.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { confirm } from "../ui/confirm.tsx";
import { Form, type Submit, useSubmit } from "../ui/form.tsx";
import { NotFound } from "../ui/not-found.tsx";
import { Page } from "../ui/page.tsx";
import { leaveNotes } from "../ui/saved-notes.tsx";
import { isEmpty } from "./changes.ts";
import { draftOf, inputForField, isEdited } from "./endpoint-draft.ts";
import { EndpointFields } from "./endpoint-fields.tsx";
import { endpointUpdate, newEndpointFields } from "./endpoint-patch.ts";
import { FORM_WIDTH, PageButtons } from "./page-buttons.tsx";
import { readyDraft } from "./ready-draft.ts";
import { type LoadedForm, WithForm } from "./with-form.tsx";
import { WithRoute } from "./with-route.tsx";

interface Props {
  routeId: string;
  kind: EndpointKind;
  /** "new" adds one. */
  endpointId: string;
}

export function EndpointPage({ routeId, kind, endpointId }: Props) {
  return (
    <WithRoute routeId={routeId}>
      {(route) => {
        const endpoint = route[`${kind}s`].find(({ id }) => id === endpointId);
        if (!endpoint && endpointId !== "new") return <NotFound what={kind} />;
        const stored = endpoint && { route_id: route.id, endpoint_id: endpoint.id };
        return (
          <WithForm key={kind + endpointId} kind={kind} stored={stored}>
            {(form) => <EndpointEditor route={route} kind={kind} endpoint={endpoint} form={form} />}
          </WithForm>
        );
      }}
    </WithRoute>
  );
}

interface EditorProps {
  route: Route;
  kind: EndpointKind;
  endpoint: Endpoint | undefined;
  form: LoadedForm;
}

function EndpointEditor({ route, kind, endpoint, form }: EditorProps) {
  const [, navigate] = useLocation();
  const stored = draftOf(form);
  const [draft, setDraft] = useState(stored);
  const back = { href: routePath(route), label: route.name };
  const ids = { route_id: route.id, [`${kind}_id`]: endpoint?.id };

  const submit: Submit = useSubmit(
    async () => {
      const ready = await readyDraft(form, draft, setDraft);
      const onNotes = (notes: string[]) => leaveNotes([...(ready.pasted?.notes ?? []), ...notes]);
      const update = endpointUpdate(stored, ready);
      const { fields, ...how } = update;
      if (!endpoint) await change(`create_${kind}`, { ...ids, [kind]: newEndpointFields(ready) }, onNotes);
      else if (!isEmpty(update) || submit.isInDoubt)
        await change(`update_${kind}`, { ...ids, [kind]: fields, ...how }, onNotes);
      // Back must not lead to a form that would add it again.
      navigate(back.href, { replace: !endpoint });
    },
    (field) => inputForField(stored, draft, field),
  );

  async function deleteEndpoint(name: string) {
    const question = `"${name}" will be deleted. This cannot be undone.`;
    await confirm({ title: `Delete this ${kind}?`, question, action: "Delete" });
    await change(`delete_${kind}`, ids);
    navigate(back.href, { replace: true });
  }

  return (
    <Page
      title={endpoint ? `Edit ${endpointName(kind, endpoint)}` : `Add ${kind}`}
      back={back}
      width={FORM_WIDTH}
    >
      <Form submit={submit} isDirty={isEdited(stored, draft)}>
        <Paper p="md">
          <EndpointFields
            form={form}
            draft={draft}
            onChange={setDraft}
            errorAt={(input) => submit.errors[input]}
          />
        </Paper>
        <PageButtons action="Save" cancelTo={back.href}>
          {endpoint && (
            <ActionButton
              tool={`delete_${kind}`}
              c="var(--bad)"
              action={() => deleteEndpoint(endpointName(kind, endpoint))}
            >
              Delete {kind}
            </ActionButton>
          )}
        </PageButtons>
      </Form>
    </Page>
  );
}
