import { Button, Group } from "@mantine/core";
import { use } from "react";
import { IsSaving, SubmitButton } from "./form.tsx";
import { GuardScope, mayLeave } from "./leave-guard.ts";

export function DialogButtons({ action, onCancel }: { action: string; onCancel(): void }) {
  const scope = use(GuardScope);
  return (
    <Group justify="flex-end" gap="xs">
      <Button
        variant="default"
        disabled={use(IsSaving)}
        onClick={async () => (await mayLeave({ scope })) && onCancel()}
      >
        Cancel
      </Button>
      <SubmitButton>{action}</SubmitButton>
    </Group>
  );
}
