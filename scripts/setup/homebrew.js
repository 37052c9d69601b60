/** `brew shellenv` sets the first. */
export const HOMEBREW_PREFIXES = process.env.HOMEBREW_PREFIX
  ? [process.env.HOMEBREW_PREFIX]
  : ["/opt/homebrew", "/usr/local"];
