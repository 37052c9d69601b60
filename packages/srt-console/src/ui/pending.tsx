import { Center, Loader } from "@mantine/core";
import { Notice } from "./notice.tsx";

/** Stands in for data that has not come, and says why if it will not. */
export function Pending({ error }: { error?: Error | null }) {
  if (error) return <Notice tone="bad">{error.message}</Notice>;
  return (
    <Center p="xl" role="status" aria-label="Loading">
      <Loader size="sm" color="gray" />
    </Center>
  );
}
