import { Button, type ButtonProps } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

interface Props extends ButtonProps {
  action(): Promise<unknown>;
}

/** Runs an action once at a time, and reports its failure. It is never disabled meanwhile, which would drop the focus. */
export function ActionButton({ action, ...props }: Props) {
  const { mutate, isPending } = useMutation({ mutationFn: action });
  return <Button variant="default" aria-busy={isPending} onClick={() => isPending || mutate()} {...props} />;
}
