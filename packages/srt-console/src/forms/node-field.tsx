import { MultiSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { read } from "../api/tools.ts";
import type { RouteFieldProps } from "./route-draft.ts";

/** Only a cluster's nodes have names, so a single gateway shows nothing here. */
export function NodeField({ draft, onChange, errors }: RouteFieldProps) {
  const { data = [] } = useQuery({
    queryKey: ["node-names"],
    queryFn: () => read<{ name?: string }[]>("list_nodes"),
    staleTime: "static",
  });
  const names = [...new Set([...data.flatMap(({ name }) => name ?? []), ...draft.nodes])];
  if (names.length === 0 && !errors.nodes) return null;
  return (
    <MultiSelect
      label="Nodes that may run it"
      placeholder={draft.nodes.length === 0 ? "Any" : undefined}
      description="Choose the best first."
      data={names}
      hidePickedOptions
      value={draft.nodes}
      onChange={(nodes) => onChange({ ...draft, nodes })}
      error={errors.nodes}
    />
  );
}
