export const REDACTED = "[REDACTED]";

export const SECRET_FIELDS = ["passphrase", "streamid"] as const;
