import { Button, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { SubmitButton } from "../ui/form.tsx";

interface Props {
  action: string;
  cancelTo: string;
  /** Set apart, at the far end. */
  children?: ReactNode;
}

export function PageButtons({ action, cancelTo, children }: Props) {
  return (
    <Group gap="xs">
      <SubmitButton>{action}</SubmitButton>
      <Button component={Link} href={cancelTo} variant="default" mr="auto">
        Cancel
      </Button>
      {children}
    </Group>
  );
}

export const FORM_WIDTH = 860;
