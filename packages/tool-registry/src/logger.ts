/** The part of a pino logger that these packages use. */
export interface Logger {
  warn(fields: object, message: string): void;
  error(fields: { err: unknown; [field: string]: unknown }, message: string): void;
}

/** The logger used when none is given. It keeps off stdout, where a stdio server speaks its protocol. */
export const stderrLogger: Logger = {
  warn: (_fields, message) => console.error("warning:", message),
  error: ({ err }, message) => console.error("error:", message, err),
};
