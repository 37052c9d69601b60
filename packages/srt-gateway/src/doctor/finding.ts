export interface Finding {
  /** `warn` works but may hurt; `FAIL` keeps something from working. */
  level: "ok" | "warn" | "FAIL";
  subject: string;
  detail: string;
  fix?: string;
}

/** The three kinds of finding about one subject. */
export function findingsOn(subject: string) {
  return {
    ok: (detail: string): Finding => ({ level: "ok", subject, detail }),
    warn: (detail: string, fix: string): Finding => ({ level: "warn", subject, detail, fix }),
    fail: (detail: string, fix: string): Finding => ({ level: "FAIL", subject, detail, fix }),
  };
}
