import { capitalised } from "@patchbay/wording";
import type { Endpoint, EndpointKind, Route } from "./api/types.ts";

/** An unnamed endpoint goes by its position, counted from 1 as people do. */
export const endpointName = (kind: EndpointKind, { name, position }: Endpoint) =>
  name ?? `${capitalised(kind)} ${position + 1}`;

export type NameOf = (endpointId: string | null | undefined) => string;

export function endpointNames({ sources, destinations }: Pick<Route, "sources" | "destinations">): NameOf {
  const names = new Map([
    ...sources.map((source) => [source.id, endpointName("source", source)] as const),
    ...destinations.map((destination) => [destination.id, endpointName("destination", destination)] as const),
  ]);
  return (id) => names.get(id ?? "") ?? "A deleted endpoint";
}
