import { Text } from "@mantine/core";
import { ALL_ROUTES, Page } from "./page.tsx";

export function NotFound({ what }: { what: string }) {
  return (
    <Page title="Not found" back={ALL_ROUTES} width={760}>
      <Text c="dimmed">There is no such {what}.</Text>
    </Page>
  );
}
