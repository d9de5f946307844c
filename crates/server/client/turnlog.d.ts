export interface ClientOptions {
  /** The server's address, with a proxy's prefix if it has one. In a browser the default is the page's origin. */
  url?: string | URL;
  /** A token, or a function that gets a fresh one: at first, and again whenever the server refuses the last. */
  token: string | (() => string | Promise<string>);
  /** How many milliseconds one attempt may take. The default is 10,000. */
  timeout?: number;
  /**
   * For how many milliseconds after a request began it is tried again, and a feed whose token is refused.
   * The default is 30,000, and 0 is never.
   */
  patience?: number;
  /** Reads JSON in place of `JSON.parse`, say to keep the digits of 64-bit numbers. */
  parse?: (text: string) => unknown;
  /** Sends requests in place of the global `fetch`. */
  fetch?: typeof fetch;
}

/** Parameters that are `null` or `undefined` are left out, and an array repeats its parameter. */
export type Query = Record<string, Scalar | readonly Scalar[] | null | undefined>;
export type Scalar = string | number | bigint | boolean;

export interface CallOptions {
  /** Gives up. The call rejects with the signal's reason, but a command that may have arrived rejects as `unknown`. */
  signal?: AbortSignal;
  timeout?: number;
  patience?: number;
  /** Told why an attempt failed, when another will follow. */
  onRetry?: (error: TurnlogError) => void;
}

export interface RequestOptions extends CallOptions {
  query?: Query;
  /** Sent as JSON. */
  body?: unknown;
  /** Whether it may be sent again when its answer is lost. By default only a `GET` or a `DELETE` is. */
  repeatable?: boolean;
  /** Reads this answer in place of the client's own `parse`. */
  parse?: (text: string) => unknown;
}

export interface Command {
  type: string;
  /** Makes it take effect once, however often it is sent. The client makes one up if there is none. */
  key?: string;
  [field: string]: unknown;
}

export interface Accepted {
  status: "accepted";
  position: number;
  events: { stream: string; version: number; type: string; data: unknown }[];
}

/** A match as one seat, or an onlooker, has it before it. */
export interface Situation<View = Record<string, unknown>> {
  stream: string;
  version: number;
  seat: string | null;
  waiting_for: string[];
  due: string | null;
  outcome: { ranks?: Record<string, number>; cancelled?: true } | null;
  /** Whether `moves` lists every legal move. */
  complete: boolean;
  moves: Command[];
  /** Which of `moves` give up, counted from 0. */
  conceding?: number[];
  /** By the type of a move, the field that takes a nonce. */
  nonces?: Record<string, string>;
  view: View;
}

export interface StreamEvent<Data = unknown> {
  position: number;
  time: string;
  stream: string;
  version: number;
  type: string;
  text: string;
  data: Data;
}

export interface Me {
  role: "host" | "viewer" | "seat" | "player";
  seat: { stream: string; seat: string } | null;
  player?: string;
  roles?: string[];
  expires?: string;
  /** The key that the server signs receipts with, by its own word. */
  public_key?: string;
  time: string;
}

export interface Page<Item> {
  items: Item[];
  next: string | number | null;
}

export interface HeldSeat {
  stream: string;
  seat: string;
  over: boolean;
}

export type Comparisons = Partial<Record<"ne" | "gt" | "gte" | "lt" | "lte", Scalar>>;

export interface TableQuery {
  /** By column, the value that it must hold, or comparisons such as `{ gte: 1200 }`. */
  where?: Record<string, Scalar | Comparisons | undefined>;
  /** Columns, with `-` for highest first, as in `-wins,losses`. */
  order?: string;
}

export interface PageQuery extends TableQuery {
  limit?: number;
  offset?: number;
  /** The `cursor` of the page before. */
  cursor?: string | null;
  /** Asks how many rows match in all. */
  count?: boolean;
  /** The key of a row, by column. It asks for that row and its rank in this order. */
  rank?: Record<string, Scalar>;
}

export interface TablePage<Row> extends Page<Row> {
  cursor?: string | null;
  count?: number;
  /** From 1. Both are `null` if the row is not among those that match. */
  rank?: number | null;
  row?: Row | null;
}

/** `stale`: it was cut off or is paused, and will catch up. `closed` is final. */
export type FeedStatus = "connecting" | "live" | "stale" | "closed";

export interface FeedOptions {
  /** Closes the feed. */
  signal?: AbortSignal;
  /** Told of each change of status, and of each failed attempt to connect. */
  onStatus?: (status: FeedStatus, error: TurnlogError | null) => void;
  /** Hangs up while the tab is hidden, since a browser allows one HTTP/1.1 server six connections in all. */
  pauseWhenHidden?: boolean;
  /** After how many milliseconds without a byte the connection counts as dead. The default is 25,000. */
  silence?: number;
}

export interface Feed {
  readonly status: FeedStatus;
  /** Why it is stale or closed, if something went wrong. */
  readonly error: TurnlogError | null;
  close(): void;
}

export interface EventOptions extends FeedOptions {
  stream?: string;
  /** A position, an event's id or `now`. By default it begins at the start. */
  after?: number | string;
  /** For the host: as this seat sees them, or with their secrets. */
  seat?: string;
  secrets?: boolean;
  /** Gets each event once and in order, in batches as they come. */
  onEvents: (events: StreamEvent[]) => void;
}

export interface LiveOptions<View> extends FeedOptions {
  /** Matches to look on at, such as `duel/d1`. */
  watch?: readonly string[];
  /** Gets the present, and then each change. */
  onView?: (situation: Situation<View>) => void;
  /** Gets the last view of a seat that is no longer the caller's. */
  onGone?: (situation: Situation<View>) => void;
  /** Told of a stream whose view the server could not make. It leaves `views` until there is one again. */
  onFailed?: (stream: string) => void;
}

export interface Live<View> extends Feed {
  /** The newest view of each stream and seat. They are current only while `status` is `live`. */
  readonly views: Situation<View>[];
  view(stream: string, seat?: string | null): Situation<View> | undefined;
}

export class TurnlogError extends Error {
  constructor(problem: Problem);
  /** `unknown`: it may or may not have taken effect. With the others, it has not. */
  readonly status: Problem["status"];
  /** The server's code, or `unreachable`, `timeout`, `bad_answer`, `no_token` or `aborted`. */
  readonly code: string;
  /** The HTTP status, or 0 if no answer came. */
  readonly http: number;
  /** A refusal's fields, if its rules give them. */
  readonly details?: Record<string, unknown>;
  /** How many milliseconds the server asked to be left alone. */
  readonly retryAfter?: number;
  /** The command as it was sent, with its key. Send it again to find out an unknown outcome. */
  command?: Command;
}

export interface Problem {
  status: "refused" | "invalid" | "failed" | "unknown";
  code: string;
  message: string;
  http?: number;
  details?: Record<string, unknown>;
  retryAfter?: number;
  cause?: unknown;
}

export class Client {
  constructor(options: ClientOptions);

  /** The commands that have been sent and have no outcome yet, with their keys. */
  readonly pending: Command[];
  /** Sends a command until it has an outcome. It takes effect at most once. */
  send(command: Command, options?: CallOptions): Promise<Accepted>;
  /** Sends one of a situation's moves, with a fresh nonce if it takes one. */
  move(situation: Pick<Situation, "nonces">, move: Command, options?: CallOptions): Promise<Accepted>;
  /** Resolves if the command would be accepted now, and rejects with its refusal if not. It stores nothing. */
  dryRun(command: Command, options?: CallOptions): Promise<void>;

  /** Keeps the views of all the caller's matches and streams current. */
  live<View = Record<string, unknown>>(options?: LiveOptions<View>): Live<View>;
  /** Follows events, across lost connections. */
  events(options: EventOptions): Feed;

  /** Who the token is. It also sets the clock of `now`. */
  me(options?: CallOptions): Promise<Me>;
  /** The server's time in milliseconds, once `me` has answered or `live` has connected. Until then, the device's. */
  now(): number;
  /** Milliseconds until a situation's timer falls due, and at least 0, or `null` if none is running. */
  timeLeft(situation: Pick<Situation, "due">): number | null;

  state<State = Record<string, unknown>>(
    stream: string,
    query?: { at?: number | string; seat?: string; secrets?: boolean },
    options?: CallOptions,
  ): Promise<State & { version: number }>;
  history(
    stream: string,
    query?: { after?: number | string; limit?: number; seen?: string },
    options?: CallOptions,
  ): Promise<Page<StreamEvent>>;
  moves<View = Record<string, unknown>>(
    stream: string,
    query?: { seat?: string },
    options?: CallOptions,
  ): Promise<Situation<View>>;
  /** A finished match as a signed note, to save as it is and to check with `verifyReceipt`. */
  receipt(stream: string, query?: { seat?: string }, options?: CallOptions): Promise<string>;
  /** A player's own matches, running ones first. */
  matches(
    query?: { player?: string; after?: number | string; limit?: number },
    options?: CallOptions,
  ): Promise<Page<HeldSeat>>;

  /** One page of a table. */
  table<Row = Record<string, unknown>>(name: string, query?: PageQuery, options?: CallOptions): Promise<TablePage<Row>>;
  /** Every row that matches, fetched `limit` at a time. */
  rows<Row = Record<string, unknown>>(
    name: string,
    query?: TableQuery & { limit?: number },
    options?: CallOptions,
  ): AsyncGenerator<Row, void>;

  /** Any other route, such as `request("POST", "v1/tokens", { body: { player: "ann" } })`. */
  request<Answer = unknown>(method: string, path: string, options?: RequestOptions): Promise<Answer>;
}

/** The move with a fresh nonce, if it takes one and has none: for a player who wants to keep what was sent. */
export function withNonce(situation: Pick<Situation, "nonces">, move: Command): Command;

/**
 * Checks who signed a receipt, and that each draw of its fair dice follows from a committed seed and the nonces. The rest
 * is the host's signed word. It rejects only if a key is malformed, or WebCrypto lacks Ed25519.
 */
export function verifyReceipt(receipt: string, options: VerifyOptions): Promise<VerifiedReceipt | FailedReceipt>;

export interface VerifyOptions {
  /** The host's public keys, each as `keygen` printed it. */
  trust: string | readonly string[];
  /** Commitments that the player saw before sending a nonce. The dice must have each. */
  commitments?: readonly string[];
  /** Nonces that the player sent. The dice must have each. */
  nonces?: readonly string[];
}

export interface FailedReceipt {
  ok: false;
  message: string;
}

export interface VerifiedReceipt {
  ok: true;
  /** The one of `trust` that signed it. */
  signer: string;
  stream: string;
  seat: string | null;
  outcome: NonNullable<Situation["outcome"]>;
  events: ReceiptEvent[];
  /** Each seed that was drawn from. Other chance is not checked. */
  dice: CheckedDice[];
}

export interface ReceiptEvent {
  version: number;
  position: number;
  time: string;
  type: string;
  schema: number;
  text: string;
  data: Record<string, unknown>;
}

export interface CheckedDice {
  commitment: string;
  /** Each seat's nonce, which is empty if it gave none. */
  nonces: Record<string, string>;
  draws: CheckedDraw[];
}

export interface CheckedDraw {
  /** For whose eyes it was, unless it was for all. */
  seat: string | null;
  values: number[];
  /** Whether the events showed these values to this viewer. Otherwise they showed none. */
  was_shown: boolean;
}
