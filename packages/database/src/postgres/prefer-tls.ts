import type pg from "pg";

/** It keeps listeners out. Only `sslmode=verify-full` also keeps out a server that is not the one meant. */
const ANY_CERTIFICATE = { rejectUnauthorized: false };

const offersNoTls = (error: Error) => error.message === "The server does not support SSL connections";
/** pg_hba.conf may admit only one of the two ways. */
const isNotAdmitted = (error: Error) => Object(error).code === "28000";

/**
 * The pool's `connect`. Unless told otherwise, it uses TLS where the server takes that, as libpq does by default.
 * `pg` alone would send everything in clear.
 */
export function preferringTls(pool: pg.Pool, url: string): () => Promise<pg.PoolClient> {
  if (/[?&]ssl/.test(url) || process.env.PGSSLMODE) return () => pool.connect();
  const { options } = pool;
  options.ssl = ANY_CERTIFICATE;
  return async () => {
    const tried = options.ssl;
    return pool.connect().catch((first) => {
      if (!offersNoTls(first) && !isNotAdmitted(first)) throw first;
      options.ssl = tried || offersNoTls(first) ? false : ANY_CERTIFICATE;
      return pool.connect().catch((second) => {
        if (isNotAdmitted(first)) options.ssl = tried;
        throw offersNoTls(second) ? first : second;
      });
    });
  };
}
