import { Button, type ButtonProps } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useMay } from "../me.ts";
import { keepFocus } from "./keep-focus.ts";
import { singleClick } from "./single-click.ts";

interface Props extends ButtonProps {
  action(): Promise<unknown>;
  /** The tool that it calls. It is left out for a login that may not. */
  tool?: string;
}

/** Runs an action, one at a time. It is not disabled meanwhile, since that would drop the focus. */
export function ActionButton({ action, tool, ...props }: Props) {
  const { mutate, isPending } = useMutation({ mutationFn: action });
  if (!useMay()(tool)) return null;
  return (
    <Button
      ref={keepFocus}
      variant="default"
      aria-busy={isPending}
      onClick={singleClick(() => isPending || mutate())}
      {...props}
    />
  );
}
