export { shellWord } from "./shell.ts";
export { DAY, HOUR, isoSeconds, isoTime, MINUTE, SECOND } from "./time.ts";
export { bitrate, brief, capitalised, clockTime, count, duration, firstFew } from "./wording.ts";
