import { notifications } from "@mantine/notifications";
import { MutationCache, QueryClient } from "@tanstack/react-query";
import { Declined } from "../ui/confirm.tsx";

export function createQueryClient(): QueryClient {
  // The browser calls itself offline on a network without internet, where a gateway may well be.
  const networkMode = "always";
  const client = new QueryClient({
    defaultOptions: {
      // Nothing outlives its page, so that no page opens on an old state, and no secret lingers.
      queries: { networkMode, retry: false, gcTime: 0 },
      mutations: { networkMode, gcTime: 0 },
    },
    mutationCache: new MutationCache({
      onError(error, _variables, _result, mutation) {
        if (error instanceof Declined || mutation.meta?.showsErrors) return;
        notifications.show({
          color: "red",
          message: error.message,
          autoClose: 15_000,
          closeButtonProps: { "aria-label": "Dismiss" },
        });
      },
      onSettled() {
        void client.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== "thumbnail" });
      },
    }),
  });
  return client;
}
