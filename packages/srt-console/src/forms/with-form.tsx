import type { EndpointForm, PastedUrl } from "@patchbay/srt-toolkit";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { orMissing } from "../api/or-missing.ts";
import { request } from "../api/request.ts";
import type { EndpointKind } from "../api/types.ts";
import { inFormWords } from "../form-words.ts";
import { NotFound } from "../ui/not-found.tsx";
import { Pending } from "../ui/pending.tsx";

export interface LoadedForm extends EndpointForm {
  /** Asks the gateway what a URL means for this endpoint. */
  readUrl(url: string): Promise<PastedUrl>;
}

interface Props {
  kind: EndpointKind;
  /** Names an endpoint whose values fill the form. */
  stored?: { route_id: string; endpoint_id: string };
  children(form: LoadedForm): ReactNode;
}

/** Reads once which types of endpoint the gateway has, and their inputs. */
export function WithForm({ kind, stored, children }: Props) {
  const path = `/forms/${kind}?${new URLSearchParams(stored)}`;
  const { data, error } = useQuery({
    queryKey: [path],
    queryFn: () => orMissing(request<{ data: EndpointForm }>("GET", path)),
    staleTime: "static",
  });

  async function readUrl(url: string) {
    const { data: read } = await request<{ data: PastedUrl }>("POST", path, { body: { url }, isRead: true });
    return { ...read, notes: read.notes.map(inFormWords) };
  }

  if (data === null) return <NotFound what={kind} />;
  return data ? children({ ...data.data, readUrl }) : <Pending error={error} />;
}
