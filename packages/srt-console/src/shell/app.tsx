import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";
import { useState } from "react";
import { createQueryClient } from "../api/query-client.ts";
import { session } from "../api/session.ts";
import { ConfirmDialog } from "../ui/confirm.tsx";
import { Layout } from "./layout.tsx";
import { Pages } from "./pages.tsx";
import { SignInPage } from "./sign-in-page.tsx";

export function App() {
  const { token, expired } = session.useValue();
  const [queryClient] = useState(createQueryClient);
  return (
    <QueryClientProvider client={queryClient}>
      {token ? (
        <Layout>
          <Pages />
          <ConfirmDialog />
          <Notifications />
        </Layout>
      ) : (
        <SignInPage expired={expired} />
      )}
    </QueryClientProvider>
  );
}
