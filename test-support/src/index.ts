export { codeBlock, exampleFile, expectExampleOutput, moduleFile } from "./examples.ts";
export { temporaryFolder } from "./folders.ts";
export { decodeStreams, receiveUdp, sendPattern } from "./media.ts";
export { freeTcpPort, freeUdpPort } from "./ports.ts";
export { type Program, startProgram } from "./programs.ts";
export { openSqlite } from "./sqlite.ts";
