export { codeBlock, exampleFile, expectExampleOutput, moduleFile } from "./examples.ts";
export { temporaryFolder } from "./folders.ts";
export { LOOPBACK_INTERFACE } from "./loopback.ts";
export { type LinkQuality, type LossyProxy, startLossyProxy } from "./lossy-proxy.ts";
export { decodeStreams, receiveUdp, sendPattern } from "./media.ts";
export { breaksIn, numberedChunk, readNumberedChunks } from "./numbered-stream.ts";
export { freeTcpPort, freeUdpPort } from "./ports.ts";
export { type Program, startProgram } from "./programs.ts";
export { openSqlite } from "./sqlite.ts";
