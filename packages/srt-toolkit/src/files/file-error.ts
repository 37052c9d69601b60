import { ControlError } from "@patchbay/srt-control";

/** What is wrong, and where if that is known. It never quotes a value. */
export interface Problem {
  line?: number | undefined;
  message: string;
}

const MOST_TOLD = 1000;

/** A file is refused. Each line of the message starts as a compiler's does, so that an editor can jump to it. */
export class FileError extends ControlError {
  constructor(file: string, problems: Problem[]) {
    const lines = problems
      .toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0))
      .map(({ line, message }) => `${file}${line ? `:${line}` : ""}: ${message}`);
    const all = [...new Set(lines)];
    const more = all.length > MOST_TOLD ? [`And ${all.length - MOST_TOLD} more.`] : [];
    super("invalid_file", [...all.slice(0, MOST_TOLD), ...more].join("\n"));
  }
}
