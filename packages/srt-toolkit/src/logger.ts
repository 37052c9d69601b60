type Log = (fields: object, message: string) => void;

/** The part of a pino logger that the toolkit uses. */
export interface Logger {
  debug: Log;
  info: Log;
  warn: Log;
  error: Log;
}
