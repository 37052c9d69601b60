import { Button, type ButtonProps, NativeSelect } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { ArrowRightLeft } from "lucide-react";
import { useSubmit } from "../ui/form.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { IfAllowed } from "../ui/if-allowed.tsx";
import { keepFocus } from "../ui/keep-focus.ts";
import { atFields } from "../ui/place-errors.ts";
import { changePlaces } from "./change-places.ts";
import { isInCluster, nodeVerdict, readNodes } from "./node.ts";

interface Props {
  route: { route_id: string; name: string };
  from: string | null;
}

export function MoveButton({ route, from, ...props }: Props & ButtonProps) {
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <IfAllowed to="move_route">
      <Button
        ref={keepFocus}
        variant="default"
        leftSection={<ArrowRightLeft size={14} />}
        onClick={open}
        {...props}
      >
        Move
      </Button>
      {isOpen && <MoveDialog route={route} from={from} onClose={close} />}
    </IfAllowed>
  );
}

function MoveDialog({ route: { route_id, name }, from, onClose }: Props & { onClose(): void }) {
  const { data = [] } = useQuery({ queryKey: ["nodes"], queryFn: () => readNodes() });
  const [node, setNode] = useInputState("");
  const submit = useSubmit(
    () => changePlaces("move_route", { route_id, node: node || undefined }).then(onClose),
    atFields("node"),
  );
  const others = data
    .filter(isInCluster)
    .filter((one) => one.name !== from)
    .map((one) => ({ value: one.name, label: `${one.name} (${nodeVerdict(one).label.toLowerCase()})` }));
  return (
    <FormDialog title={`Move ${name}`} action="Move" submit={submit} onClose={onClose}>
      <NativeSelect
        label="To node"
        description="Its links connect again, so receivers see a short gap. Routes that need it move with it."
        data={[{ value: "", label: "The best other one" }, ...others]}
        value={node}
        onChange={setNode}
        error={submit.errors.node}
        data-autofocus
      />
    </FormDialog>
  );
}
