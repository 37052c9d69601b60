/** An import would load all of Node's crypto at the start, and a stdio server may never need it. */
const crypto = () => process.getBuiltinModule("node:crypto");

export const randomUUID = (): string => crypto().randomUUID();
export const sha256 = (text: string): string => crypto().hash("sha256", text);
