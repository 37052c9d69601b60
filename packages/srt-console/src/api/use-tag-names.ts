import { useQuery } from "@tanstack/react-query";
import { UNPAGED } from "./routes.ts";
import { read } from "./tools.ts";

export function useTagNames(): string[] | undefined {
  const { data } = useQuery({
    queryKey: ["tags"],
    queryFn: () => read<{ name: string }[]>("list_tags", UNPAGED),
  });
  return data?.map(({ name }) => name);
}
