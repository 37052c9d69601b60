import { useQuery } from "@tanstack/react-query";

const POLL_MS = 2000;
/** A gateway that hangs is as lost as one that refuses. */
const ANSWER_WITHIN_MS = 5000;

/** Keeps live state fresh. While `lost` is set, `data` is the last that was known, at `knownAt`. */
export function useLive<Data>(queryKey: string[], load: (timeoutMs: number) => Promise<Data>) {
  const { data, dataUpdatedAt, errorUpdatedAt } = useQuery({
    queryKey,
    queryFn: () => load(ANSWER_WITHIN_MS),
    refetchInterval: POLL_MS,
    refetchIntervalInBackground: true,
  });
  return { data, lost: errorUpdatedAt > dataUpdatedAt, knownAt: dataUpdatedAt };
}
