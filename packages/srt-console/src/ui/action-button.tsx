import { Button, type ButtonProps } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { singleClick } from "./single-click.ts";

interface Props extends ButtonProps {
  action(): Promise<unknown>;
}

/** Runs an action, one at a time. It is not disabled meanwhile, since that would drop the focus. */
export function ActionButton({ action, ...props }: Props) {
  const { mutate, isPending } = useMutation({ mutationFn: action });
  return (
    <Button
      variant="default"
      aria-busy={isPending}
      onClick={singleClick(() => isPending || mutate())}
      {...props}
    />
  );
}
