// The shapes that the API answers with, as far as the console reads them.

type Child = Node | string | number | null | undefined | false | Child[];

type Page<Item> = import("../client/turnlog.js").Page<Item>;
type Me = import("../client/turnlog.js").Me;
type Line = import("../client/turnlog.js").StreamEvent;
type Command = import("../client/turnlog.js").Command;
type HeldSeat = import("../client/turnlog.js").HeldSeat;
type Situation = import("../client/turnlog.js").Situation;

interface Catalog {
  kinds: string[];
  seated_kinds: string[];
  secret_kinds: string[];
  may_forget: boolean;
  commands: string[];
  tables: { name: string; columns: { name: string; type: string; key: boolean }[] }[];
}

/** What a page is drawn with. The signal fires when the reader leaves it. */
interface Visit {
  me: Me;
  catalog: Catalog;
  segments: string[];
  query: URLSearchParams;
  signal: AbortSignal;
}

interface StreamSummary {
  id: string;
  version: number;
  position: number;
  time: string;
  /** What a search found in its state. */
  text?: string;
}

interface LogItem {
  position: number;
  hash: string;
  /** Any part of it may be damaged. */
  entry: unknown;
}

interface Place {
  seat: string;
  player: string | null;
  bot: string | null;
  computer: boolean;
}

interface Projection {
  name: string;
  version: number;
  position: number;
  lag: number;
  health: string;
  cause: string | null;
  rebuilding: number | null;
}

interface KeptValue {
  time: string;
  command: string;
  field: string;
  value: unknown;
}

interface RulesStatus {
  name: string;
  active: number | null;
  known: number;
  held: boolean;
}

interface RecentPlay {
  since: string;
  until: string;
  entries: number;
  live_matches: number;
  latest: { stream: string; time: string; waiting_for: string[] }[];
}

interface Timer {
  stream: string;
  due: string | null;
  command: string | null;
  bot: string | null;
  seat: string | null;
  failures: number;
  cause: string | null;
  retry: string | null;
}

interface Job {
  id: string;
  type: "rebuild" | "audit";
  name: string | null;
  head: string | null;
  adopted: string | null;
  trust: string[];
  stream: string | null;
  state: "running" | "done" | "failed" | "cancelled";
  cancelling: boolean;
  started: string;
  finished: string | null;
  progress: { task: string; done: number; total: number | null } | null;
  report: AuditReport | null;
  error: { message: string } | null;
}

interface AuditReport {
  ok: boolean;
  entries: number;
  head: { position: number; hash: string };
  checks: Record<"chain" | "replay" | "head" | "seal", { checked: number; unchecked: number } | null> & {
    receipt?: { checked: number; unchecked: number };
    derived: { rows: number } | null;
  };
  left_out?: string[];
  fault_count: number;
  faults: Fault[];
}

interface Fault {
  check: string;
  kind: string;
  position: number | null;
  message: string;
  stored?: unknown[];
  expected?: unknown[];
}

interface Survivor {
  name: string;
  alive: boolean;
  wounds: number;
  experience: number;
  level: string;
  actions: number;
  actions_left: number;
  left_hand: string | null;
  right_hand: string | null;
  body: string | null;
  backpack: string[];
  skills: string[];
  skill_choices: string[];
}

interface GameState {
  level: string;
  ended: boolean;
  turn: number;
  survivors: Survivor[];
}

interface CharacterState {
  alive: boolean;
  health: number;
  max_health: number;
  level: number;
  curve: string;
  factions: string[];
  damage_survived: number;
}

interface ObjectState {
  kind: string;
  health: number;
  max_health: number;
  damage: number | null;
  destroyed: boolean;
}

interface General {
  name: string;
  strength: number;
  intelligence: number;
  command: number;
}

interface TroopState {
  force: string;
  general: General | null;
  morale: number;
  player: boolean;
  duel: string | null;
  captives: string[];
  eliminated: boolean;
}

type Side = "attacker" | "defender";
type Decision = "attack" | "defend" | "skill";

interface Duelist {
  troop: string;
  force: string;
  general: string;
  strength: number;
  health: number;
  max_health: number;
  player: boolean;
  decision: Decision | null;
  default_decision: Decision;
  waiting: boolean;
}

interface DuelState extends Record<Side, Duelist> {
  duel: string;
  state: "started" | "in_progress" | "ended";
  turn: number;
  result: "attacker_won" | "defender_won" | "draw" | null;
  ended_by: "fight" | "forfeit" | "cancel" | null;
  commitment: string;
  deadline: string | null;
  may_forfeit: boolean;
  captured: boolean;
  eliminated: boolean;
}

type Tuning = Record<
  | "health"
  | "base_damage"
  | "hit_percent"
  | "critical_percent"
  | "max_turns"
  | "counter_percent"
  | "countered_percent"
  | "capture_percent"
  | "eliminate_percent",
  number
>;

interface Stance {
  decision: Decision;
  nonce: string;
  origin: string;
}

interface Blow {
  side: Side;
  striker: string;
  target: string;
  outcome: string;
  damage: number;
  target_health: number;
}

/** The data of a duel's events, by their type. */
interface DuelEvents {
  "duel.started": Record<Side, { general: General }> & { tuning: Tuning; commitment: string };
  "duel.decisions_revealed": Record<Side, Stance> & { turn: number };
  "duel.turn_fought": { turn: number; first: Side; blows: Blow[]; attacker_health: number; defender_health: number };
  "duel.ended": {
    turn: number;
    result: string;
    ended_by?: "forfeit" | "cancel";
    captured: boolean;
    eliminated: boolean;
    seed: string;
  };
}

/** What a player saw and sent while the duel ran, by the turn after which they chose. */
interface Memory {
  side: Side;
  /** The time of the duel's first event, since another world may have a duel of the same id. */
  began: string;
  commitment: string | null;
  /** One is in doubt from when it is sent until it is acknowledged. */
  choices: Record<number, { decision: Decision; nonce: string; isInDoubt?: boolean }>;
}

interface JSON {
  rawJSON?(text: string): unknown;
}

/** As much of a JSON Schema as a form is made from. */
interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  const?: unknown;
  enum?: unknown[];
  oneOf?: Schema[];
  anyOf?: Schema[];
  allOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
}
