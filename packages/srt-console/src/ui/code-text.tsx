import { Code } from "@mantine/core";

const WRAPPED = { whiteSpace: "pre-wrap", overflowWrap: "anywhere", userSelect: "all" } as const;

/** Text to be copied: it wraps, and one click selects all of it. */
export function CodeText({ children }: { children: string }) {
  return (
    <Code block p="sm" style={WRAPPED}>
      {children}
    </Code>
  );
}
