import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { Refusal } from "../refusal.ts";
import { Declined } from "../ui/confirm.tsx";
import { notify } from "../ui/notify.ts";

export function createQueryClient(): QueryClient {
  // The browser calls itself offline on a network without internet, where a gateway may well be.
  const networkMode = "always";
  const client: QueryClient = new QueryClient({
    defaultOptions: {
      // Nothing outlives its page, so that no page opens on an old state, and no secret lingers.
      queries: { networkMode, retry: false, gcTime: 0 },
      mutations: { networkMode, gcTime: 0 },
    },
    queryCache: new QueryCache({
      onError(error) {
        // The login's rights have changed.
        if (error instanceof Refusal && error.code === "forbidden")
          void client.invalidateQueries({ queryKey: ["me"] });
      },
    }),
    mutationCache: new MutationCache({
      onError(error, _variables, _result, mutation) {
        if (error instanceof Declined || mutation.meta?.showsErrors) return;
        notify({ color: "red", message: error.message });
      },
      onSettled() {
        void client.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== "thumbnail" });
      },
    }),
  });
  return client;
}
