import { Button, NativeSelect } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import type { RouteHealth } from "@patchbay/srt-toolkit";
import { MonitorCheck } from "lucide-react";
import { change } from "../api/tools.ts";
import { duration } from "../format.ts";
import { isOnAir } from "../health/verdict.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { useSubmit } from "../ui/form.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { IfAllowed } from "../ui/if-allowed.tsx";
import { keepFocus } from "../ui/keep-focus.ts";

const LENGTHS = [60, 300, 900, 3600].map((seconds) => ({ value: String(seconds), label: duration(seconds) }));

export function TestSignalButton({ health }: { health: RouteHealth }) {
  const [isOpen, { open, close }] = useDisclosure();
  const { route_id, test_signal, status } = health;
  const icon = <MonitorCheck size={14} />;
  return (
    <>
      {test_signal && (
        <ActionButton
          tool="stop_test_signal"
          variant="filled"
          leftSection={icon}
          action={() => change("stop_test_signal", { route_id })}
        >
          End test signal
        </ActionButton>
      )}
      {!test_signal && status !== "stopped" && !isOnAir(health) && (
        <IfAllowed to="start_test_signal">
          <Button ref={keepFocus} variant="default" leftSection={icon} onClick={open}>
            Send test signal
          </Button>
        </IfAllowed>
      )}
      {isOpen && <TestSignalDialog routeId={route_id} onClose={close} />}
    </>
  );
}

function TestSignalDialog({ routeId, onClose }: { routeId: string; onClose(): void }) {
  const [seconds, setSeconds] = useInputState("60");
  const submit = useSubmit(() =>
    change("start_test_signal", { route_id: routeId, duration_s: Number(seconds) }).then(onClose),
  );
  return (
    <FormDialog title="Send a test signal" action="Send" submit={submit} onClose={onClose}>
      <NativeSelect
        label="For"
        description="Bars, tone and a clock go to every destination. They end early when a source delivers."
        data={LENGTHS}
        value={seconds}
        onChange={setSeconds}
        data-autofocus
      />
    </FormDialog>
  );
}
