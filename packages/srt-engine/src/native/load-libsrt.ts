import koffi, { type LibraryHandle } from "koffi";

const MAC = process.platform === "darwin";
const HOW_TO_INSTALL = MAC
  ? "Install it with: brew install srt"
  : "Install it with: sudo apt-get install libsrt1.5-openssl (where apt has only 1.4, build libsrt and set PATCHBAY_LIBSRT to the file)";
const USUAL_NAMES = MAC
  ? ["/opt/homebrew/lib/libsrt.dylib", "/usr/local/lib/libsrt.dylib"]
  : ["libsrt.so.1.5", "libsrt-gnutls.so.1.5"];
const OLDEST_VERSION = 0x010500;

const packedVersion = (library: LibraryHandle): number => library.func("uint32_t srt_getversion()")();
const dotted = (packed: number) => [packed >> 16, (packed >> 8) & 0xff, packed & 0xff].join(".");

function open(name: string): LibraryHandle {
  const library = koffi.load(name);
  const version = packedVersion(library);
  if (version < OLDEST_VERSION) throw new Error(`it is version ${dotted(version)}`);
  return library;
}

/** Loads the system's libsrt, or the file that `PATCHBAY_LIBSRT` names. */
export function loadLibsrt(): LibraryHandle {
  const chosen = process.env.PATCHBAY_LIBSRT;
  const failures: string[] = [];
  for (const name of chosen ? [chosen] : USUAL_NAMES) {
    try {
      return open(name);
    } catch (error) {
      failures.push(`${name}: ${(error as Error).message}`);
    }
  }
  const fix = chosen ? "Set PATCHBAY_LIBSRT to the file of libsrt 1.5, or unset it." : HOW_TO_INSTALL;
  throw new Error(`libsrt 1.5 does not load (${failures[0]}). ${fix}`);
}

export type LibsrtCheck = { ok: true; version: string } | { ok: false; message: string };

/** Tells libsrt's version, or why it does not load and how to install it. Starts no thread. */
export function checkLibsrt(): LibsrtCheck {
  try {
    return { ok: true, version: dotted(packedVersion(loadLibsrt())) };
  } catch (error) {
    return { ok: false, message: (error as Error).message };
  }
}
