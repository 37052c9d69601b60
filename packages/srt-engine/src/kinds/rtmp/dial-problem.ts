import { ProtocolError, RefusedError } from "@patchbay/rtmp";
import { hostAndPort } from "../../addresses.ts";
import type { Problem } from "../../snapshot.ts";
import type { RtmpCallerSpec } from "../../spec.ts";

/** How far an attempt came. A `fresh` stream began a moment ago. */
export type Stage = "dialling" | "securing" | "greeting" | "asking" | "fresh" | "streaming";

/** The peer took too long. */
export class TimeoutError extends Error {}

const CERTIFICATE_FAULTS: Record<string, string> = {
  DEPTH_ZERO_SELF_SIGNED_CERT: "is self-signed",
  SELF_SIGNED_CERT_IN_CHAIN: "comes from an authority that this machine does not trust",
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: "comes from an authority that this machine does not trust",
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: "comes from an authority that this machine does not trust",
  ERR_TLS_CERT_ALTNAME_INVALID: "is for another host name",
  CERT_HAS_EXPIRED: "has expired",
  CERT_NOT_YET_VALID: "is not valid yet",
};

interface Ending {
  stage: Stage;
  error: NodeJS.ErrnoException | undefined;
  isCertificateBad: boolean;
}

/** Why a connection ended, in our own words only: a server's may repeat the key. */
export function dialProblem(
  { peer, tls }: RtmpCallerSpec,
  { stage, error, isCertificateBad }: Ending,
): Problem {
  const [name, code] = [hostAndPort(peer), error?.code ?? ""];
  const problem = (code: Problem["code"], message: string) => ({ code, message });
  if (isCertificateBad) {
    const fault = CERTIFICATE_FAULTS[code] ?? `cannot be verified (${code})`;
    return problem("bad_certificate", `The certificate of ${name} ${fault}, so the key was not sent.`);
  }
  if (error instanceof RefusedError) {
    if (error.isBusy)
      return problem("key_in_use", `${name} says that something else is streaming with this key.`);
    return problem(
      "rejected",
      `${name} refused the ${error.what === "connect" ? "application in the URL" : "stream key"}.`,
    );
  }
  if (error?.syscall === "getaddrinfo")
    return problem("unknown_host", `The host name ${peer.host} does not resolve.`);
  if (stage === "dialling") return problem("no_answer", `No answer from ${name}${code && ` (${code})`}.`);
  if (stage === "securing") return problem("wrong_protocol", `${name} does not answer in TLS.`);
  if (error instanceof ProtocolError)
    return problem("wrong_protocol", `${name} was dropped, as ${error.message}.`);
  if (error instanceof TimeoutError)
    return problem(stage === "greeting" ? "no_answer" : "connection_lost", `${name} ${error.message}.`);
  if (stage === "greeting") {
    const doubt = `The application in the URL may be wrong${tls ? "" : ", or it may need rtmps://"}`;
    return problem("rejected", `${name} closed the connection before it was given the key. ${doubt}.`);
  }
  if (stage === "streaming") return problem("connection_lost", `The connection to ${name} was lost.`);
  return problem("rejected", `${name} closed the connection once it had the stream key.`);
}
