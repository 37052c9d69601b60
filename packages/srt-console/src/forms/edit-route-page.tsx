import { useState } from "react";
import { useLocation } from "wouter";
import { change } from "../api/tools.ts";
import type { Route } from "../api/types.ts";
import { routePath } from "../route-path.ts";
import { ScheduleFields } from "../schedule/schedule-fields.tsx";
import { ActionButton } from "../ui/action-button.tsx";
import { confirm } from "../ui/confirm.tsx";
import { Form, type Submit, useSubmit } from "../ui/form.tsx";
import { Page } from "../ui/page.tsx";
import { leaveNotes } from "../ui/saved-notes.tsx";
import { isEmpty, isSame, updateOf } from "./changes.ts";
import { FORM_WIDTH, PageButtons } from "./page-buttons.tsx";
import { routeDraftOf, routeInputFor } from "./route-draft.ts";
import { FailoverFields, GeneralFields } from "./route-fields.tsx";
import { SlateFields, uploadStill } from "./slate-fields.tsx";
import { WithRoute } from "./with-route.tsx";

export function EditRoutePage({ routeId }: { routeId: string }) {
  return <WithRoute routeId={routeId}>{(route) => <RouteForm key={route.id} route={route} />}</WithRoute>;
}

function RouteForm({ route }: { route: Route }) {
  const [, navigate] = useLocation();
  const [stored, setStored] = useState(routeDraftOf(route));
  const [draft, setDraft] = useState(stored);
  const [still, setStill] = useState<File | null>(null);
  const back = { href: routePath(route), label: route.name };

  const submit: Submit = useSubmit(
    async () => {
      let before = stored;
      if (still && draft.slate === "image") {
        await uploadStill(route, still);
        // That much is stored, whatever becomes of the rest.
        before = { ...stored, slate: "image" };
        setStored(before);
        setStill(null);
      }
      const update = updateOf(before, draft);
      const { fields, ...how } = update;
      if (!isEmpty(update) || submit.isInDoubt)
        await change("update_route", { route_id: route.id, route: fields, ...how }, leaveNotes);
      navigate(back.href);
    },
    (path) => routeInputFor(path, draft),
  );

  async function deleteRoute() {
    const question = `"${route.name}" will be deleted with its sources and destinations. This cannot be undone.`;
    await confirm({ title: "Delete this route?", question, action: "Delete" });
    await change("delete_route", { route_id: route.id });
    navigate("/", { replace: true });
  }

  const fields = { draft, onChange: setDraft, errors: submit.errors };
  return (
    <Page title="Edit route" back={back} width={FORM_WIDTH}>
      <Form submit={submit} isDirty={!isSame(stored, draft) || still !== null}>
        <GeneralFields {...fields} />
        <FailoverFields {...fields} />
        <SlateFields {...fields} still={still} onStill={setStill} />
        <ScheduleFields {...fields} onRemoved={submit.reset} />
        <PageButtons action="Save" cancelTo={back.href}>
          <ActionButton tool="delete_route" c="var(--bad)" action={deleteRoute}>
            Delete route
          </ActionButton>
        </PageButtons>
      </Form>
    </Page>
  );
}
