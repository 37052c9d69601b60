import { Button, type ButtonProps } from "@mantine/core";
import { useTimeout } from "@mantine/hooks";
import copy from "copy-to-clipboard";
import { Check, Copy } from "lucide-react";
import { useState } from "react";

interface Props extends ButtonProps {
  text: string;
  label: string;
  autoFocus?: boolean;
}

/** Mantine's own needs `navigator.clipboard`, which a page on plain HTTP does not have. */
export function CopyButton({ text, label, ...props }: Props) {
  const [outcome, setOutcome] = useState<"Copied" | "Copy it by hand">();
  const forget = useTimeout(() => setOutcome(undefined), 2000);

  async function copyText() {
    setOutcome((await copy(text)) ? "Copied" : "Copy it by hand");
    forget.start();
  }

  const Icon = outcome === "Copied" ? Check : Copy;
  return (
    <Button variant="default" size="xs" leftSection={<Icon size={14} />} onClick={copyText} {...props}>
      <span aria-live="polite">{outcome ?? label}</span>
    </Button>
  );
}
