export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The finest step of everything that is sampled. */
export const SLOT = 10 * SECOND;

export const floorTo = (time: number, step: number): number => Math.floor(time / step) * step;
