import { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Driver, TransactionSettings } from "kysely";
import pg from "pg";
import { DatabaseError } from "../database-error.ts";
import { Connection } from "./connection.ts";
import { named } from "./failures.ts";
import { preferringTls } from "./prefer-tls.ts";
import { describePostgres } from "./url.ts";
import { VALUE_TYPES } from "./values.ts";

export interface PostgresOptions {
  url: string;
  /** How long a statement may take, and a transaction stand idle. 5,000 unless set. */
  timeoutMs?: number;
  /** Hears of each connection that could not be made, which Kysely's `log` does not. */
  onFailure?(error: DatabaseError): void;
}

const CONNECTIONS = 10;
const CONNECT_MS = 3000;
/** The server's own word on a time-out is given this long to arrive. */
const ANSWER_MS = 1000;
/** Once the server is known to be silent, a call waits only this long for it to be back. */
const WHILE_SILENT_MS = 750;

/** A pool on which no call waits long for a server that is dead or hung, and which finds it again by itself. */
export class PromptDriver implements Driver {
  readonly #pool: pg.Pool;
  readonly #borrow: () => Promise<pg.PoolClient>;
  readonly #settings: string;
  readonly #onFailure: PostgresOptions["onFailure"];
  /** For each client, how many silences there had been when it connected. */
  readonly #bornIn = new WeakMap<pg.PoolClient, number>();
  readonly #sockets = new Set<Socket>();
  #silences = 0;
  /** From a query that got no answer, until a new connection does. */
  #isSilent = false;

  constructor({ url, timeoutMs = 5000, onFailure }: PostgresOptions) {
    describePostgres(url);
    this.#onFailure = onFailure;
    // The last keeps a client that is paused or cut off from holding its locks.
    this.#settings = `set statement_timeout = ${timeoutMs}; set lock_timeout = ${Math.floor(timeoutMs * 0.8)};
      set idle_in_transaction_session_timeout = ${timeoutMs}`;
    this.#pool = new pg.Pool({
      connectionString: url,
      fallback_application_name: "patchbay",
      max: CONNECTIONS,
      connectionTimeoutMillis: CONNECT_MS,
      query_timeout: timeoutMs + ANSWER_MS,
      types: VALUE_TYPES,
      stream: () => this.#newSocket(),
    });
    this.#borrow = preferringTls(this.#pool, url);
    // The pool drops an idle client that fails, and one that is on loan fails its next query.
    this.#pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  }

  async init(): Promise<void> {}

  async acquireConnection(): Promise<Connection> {
    const connecting = this.#connect();
    const limit = this.#isSilent ? [sleep(WHILE_SILENT_MS, undefined, { ref: false })] : [];
    const client = await Promise.race([connecting, ...limit]).catch((cause) => {
      throw this.#told(named(cause));
    });
    if (client) return new Connection(client, () => this.#noteSilence());
    // It goes on, and ends the silence if it succeeds.
    connecting.then(
      (late) => late.release(),
      () => {},
    );
    throw this.#told(named(new Error("It has not answered since an earlier time-out")));
  }

  async #connect(): Promise<pg.PoolClient> {
    let client: pg.PoolClient | undefined;
    try {
      client = await this.#borrow();
      // Those from before a silence are likely to hang too, each for a whole time-out.
      while ((this.#bornIn.get(client) ?? this.#silences) < this.#silences) {
        client.release(true);
        client = undefined;
        client = await this.#borrow();
      }
      if (!this.#bornIn.has(client)) {
        await client.query(this.#settings);
        this.#bornIn.set(client, this.#silences);
        this.#isSilent = false;
      }
      return client;
    } catch (error) {
      client?.release(true);
      throw error;
    }
  }

  #noteSilence(): void {
    if (!this.#isSilent) this.#silences += 1;
    this.#isSilent = true;
  }

  async beginTransaction(connection: Connection, { isolationLevel, accessMode }: TransactionSettings) {
    await connection.run(
      `begin ${isolationLevel ? `isolation level ${isolationLevel}` : ""} ${accessMode ?? ""}`,
    );
  }

  async commitTransaction(connection: Connection): Promise<void> {
    const { command } = await connection.run("commit").catch((cause) => {
      const isLost = cause instanceof DatabaseError && cause.code === "database_unreachable";
      throw isLost ? this.#told(new DatabaseError("commit_unknown", { cause: cause.cause })) : cause;
    });
    if (command === "ROLLBACK")
      throw new Error("The transaction was rolled back, since a statement in it failed.");
  }

  async rollbackTransaction(connection: Connection): Promise<void> {
    // It fails only on a connection that is lost, whose transaction ends with it. The first error is the one to tell.
    await connection.run("rollback").catch(() => {});
  }

  async releaseConnection(connection: Connection): Promise<void> {
    connection.release();
  }

  async destroy(): Promise<void> {
    await this.#pool.end();
    // A server that hangs would never close its side, and the process would never end.
    for (const socket of this.#sockets) socket.destroySoon();
  }

  #newSocket(): Socket {
    const socket = new Socket();
    this.#sockets.add(socket);
    socket.on("finish", () => socket.destroy()).on("close", () => this.#sockets.delete(socket));
    return socket;
  }

  #told(error: Error): Error {
    if (error instanceof DatabaseError) this.#onFailure?.(error);
    return error;
  }
}
