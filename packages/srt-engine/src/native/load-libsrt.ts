import koffi, { type LibraryHandle } from "koffi";

const MAC = process.platform === "darwin";
const INSTALL_COMMAND = MAC ? "brew install srt" : "sudo apt-get install libsrt1.5-openssl";
const USUAL_NAMES = MAC
  ? ["/opt/homebrew/lib/libsrt.dylib", "/usr/local/lib/libsrt.dylib"]
  : ["libsrt.so.1.5", "libsrt-gnutls.so.1.5"];

/** Loads the system's libsrt, or the file that `PATCHBAY_LIBSRT` names. */
export function loadLibsrt(): LibraryHandle {
  const chosen = process.env.PATCHBAY_LIBSRT;
  const failures: string[] = [];
  for (const name of chosen ? [chosen] : USUAL_NAMES) {
    try {
      return koffi.load(name);
    } catch (error) {
      failures.push(`${name}: ${(error as Error).message}`);
    }
  }
  throw new Error(`libsrt 1.5 does not load (${failures[0]}). Install it with: ${INSTALL_COMMAND}`);
}

export type LibsrtCheck = { ok: true; version: string } | { ok: false; message: string };

/** Tells libsrt's version, or why it does not load and how to install it. Starts no thread. */
export function checkLibsrt(): LibsrtCheck {
  try {
    const packed: number = loadLibsrt().func("uint32_t srt_getversion()")();
    return { ok: true, version: [packed >> 16, (packed >> 8) & 0xff, packed & 0xff].join(".") };
  } catch (error) {
    return { ok: false, message: (error as Error).message };
  }
}
