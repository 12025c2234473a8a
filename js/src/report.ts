// Written by `make typescript` from the Rust types. Edit those, and not this file.

/** All that is reported of one run. */
export type Report = {
  /** The Trajectory's numbered cells. */
  rows: Row[],
  /** The sub-calls, on the dispatch scale. */
  lanes: Array<Lane>,
  /** Each try at a model request, in order. */
  requests: Array<Request>,
  /** The child sessions, in the order of their calls. */
  children: Array<Child>,
  /** The files that its tools wrote or edited. What shell commands changed is not known. */
  changes: Array<Change>,
  /** What made it slow or costly, the largest cause first. */
  findings: Array<Finding>,
  /** Its time, cost and tokens by their causes, with those of its child sessions. */
  profile: Profile,
  /** What its own requests' context was made of. */
  context: Context,
  /** The totals. */
  summary: Summary,
  /** What was skipped or is doubtful. */
  warnings: Array<Warning>,
};

/** A numbered cell of the Trajectory. */
export type Cell = {
  /** Counts from 1 with no gap. */
  index: number,
  /** What it is. */
  kind: CellKind,
  /** Its turn's number. */
  turn: number,
  /** A message's start, or a call's `name · args`. */
  text: string,
  /** Copied from another session, and left out of the totals. */
  inherited?: boolean,
};

/** What a numbered row is. */
export type CellKind = "user" | "message" | "tool" | "subtool";

/** What a row or a lane says of its call. */
export type Call = {
  /** `null` for a result whose call is not in the log. */
  name: string | null,
  /** Its readable line, such as `Edit  cart/total.ts  +6 −3`. */
  label: string,
  /** As logged: it can repeat or be empty. */
  callId: string,
  /** What is known of when it ran. */
  timing: Timing,
  /** `null` unless it was measured. */
  durationMs: number | null,
  /** The duration is only an upper bound. */
  atMost: boolean,
  /** It failed. */
  isError: boolean,
  /** Given if it is logged and not 0. */
  exitCode?: number,
  /** The duration is only a lower bound. */
  atLeast?: boolean,
  /** What ended it before it had finished. */
  stopped?: Stop,
  /** The work that went on after it had returned. */
  background?: Background,
};

/** What is known of when something ran. */
export type Timing = "measured" | "running" | "unknown";

/** What ended a command before it had finished. */
export type Stop = "timeout" | "signal";

/** Work that a call launched, from the launch to its logged end. */
export type Background = {
  /** What is known of when it ran. */
  timing: Timing,
  /** `null` unless it was measured. */
  durationMs: number | null,
  /** The duration is only an upper bound. */
  atMost: boolean,
  /** How it ended, in the log's word. */
  outcome: string | null,
};

/** A sub-call, placed by its share of its parent's dispatch window. */
export type Lane = {
  /** Its turn's number. */
  turn: number,
  /** Where it starts. `null` if no time was seen. */
  offsetFraction: number | null,
  /** How long it is. `null` if no time was seen. */
  widthFraction: number | null,
  /** The lines of its parent's program, from 1, that may have made it. They are inferred. */
  programLines?: Array<number>,
  /** `null` for a result whose call is not in the log. */
  name: string | null,
  /** Its readable line, such as `Edit  cart/total.ts  +6 −3`. */
  label: string,
  /** As logged: it can repeat or be empty. */
  callId: string,
  /** What is known of when it ran. */
  timing: Timing,
  /** `null` unless it was measured. */
  durationMs: number | null,
  /** The duration is only an upper bound. */
  atMost: boolean,
  /** It failed. */
  isError: boolean,
  /** Given if it is logged and not 0. */
  exitCode?: number,
  /** The duration is only a lower bound. */
  atLeast?: boolean,
  /** What ended it before it had finished. */
  stopped?: Stop,
  /** The work that went on after it had returned. */
  background?: Background,
};

/** One try at a model request. */
export type Request = {
  /** Its turn's number. */
  turn: number,
  /** Its step's number. */
  step: number | null,
  /** `null` if it is not logged. */
  model: string | null,
  /** What is known of when it ran. */
  timing: Timing,
  /** `null` unless it was measured. */
  durationMs: number | null,
  /** The duration is only an upper bound. */
  atMost: boolean,
  /** From its start to its first token. It is an upper bound if the duration is. */
  firstTokenMs: number | null,
  /** It failed. */
  failed: boolean,
  /** `null` unless both its input and its output are logged. */
  tokens: Tokens | null,
  /** An estimate of its cost. `null` if its model has no price. */
  usd: number | null,
  /** What `usd` rests on. With `standard`, it is a lower bound. */
  priceSource?: PriceSource,
  /** How many tokens the model's context holds, if that is logged. */
  contextWindow?: number,
  /** How many tokens that had been sent before were not read from the cache, if it was missed. */
  cacheMissTokens?: number,
  /** The row of the call that it was made inside. */
  parentIndex?: number,
};

/** What a request's cost rests on. The first that applies is taken. */
export type PriceSource = "own" | "list" | "logged" | "standard" | "maker";

/** Counts of tokens. */
export type Tokens = {
  /** Without the cached input. */
  input: number,
  /** Input that was read from the cache. */
  cacheRead: number,
  /** Input that was written to the cache. */
  cacheWrite: number,
  /** With the reasoning. */
  output: number,
  /** The part of the output that was reasoning. */
  reasoning: number,
};

/** A session that this one started. */
export type Child = {
  /** The row of the call that started it. `null` if no call fits. */
  parentIndex: number | null,
  /** Its own id. */
  sessionId: string,
  /** What its parent called the task. */
  label: string | null,
  /** No log names the call: it was matched by prompt, label or time. */
  inferred: boolean,
  /** Its own report. Its warnings are among the root's. */
  report: Report,
};

/** A file that was written or edited. */
export type Change = {
  /** From the working folder, if it lies beneath that. */
  path: string,
  /** How many lines were added. */
  added: number,
  /** How many lines were removed. */
  removed: number,
  /** The log lacks a part, such as what was overwritten, so more may have changed. */
  atLeast?: boolean,
  /** Its last change deleted it. */
  deleted?: boolean,
  /** Its path before it was renamed. */
  renamedFrom?: string,
  /** The rows of the calls, in order. */
  indexes: Array<number>,
};

/** One thing that made the run slow or costly. */
export type Finding = {
  /** What it is about. */
  kind: FindingKind,
  /** One sentence, in English. */
  text: string,
  /** The time that it explains. The text says if that is a bound. */
  ms: number | null,
  /** An estimate of the dollars that it explains. */
  usd: number | null,
  /** Its rows. */
  indexes: Array<number>,
  /** Its request's place in `requests`. */
  request?: number,
  /** The places in `children` that lead to the report which `indexes` and `request` are of. */
  child?: Array<number>,
};

/** What a finding is about. */
export type FindingKind = "person" | "request" | "call" | "subagent" | "serial" | "repeat" | "retry" | "compaction" | "failure" | "cache-miss" | "context" | "reasoning" | "round-trips" | "setup" | "carried" | "cut-off";

/** Trees that add up. Each is `null` if its total is unknown. */
export type Profile = {
  /** The wall time, in milliseconds. */
  time: ProfileNode | null,
  /** In US dollars. */
  cost: ProfileNode | null,
  /** Of all kinds. */
  tokens: ProfileNode | null,
  /** The cost by the rate that was paid. */
  costByRate: CostByRate | null,
};

/** One cause in a profile. */
export type ProfileNode = {
  /** What it stands for. */
  kind: ProfileKind,
  /** A target's command, file, host, tool or description. Any other node is named as its kind. */
  name: string,
  /** The sum of its children's, if it has any. */
  value: number,
  /** The value is a share of something that was measured only as a whole. */
  estimated: boolean,
  /** The value is an upper bound. */
  atMost?: boolean,
  /** The value is a lower bound. */
  atLeast?: boolean,
  /** How many calls, requests or messages it stands for. For `more`, how many nodes. */
  count: number,
  /** Its first 1,000 rows. What a child session did has the row of the call that started it. */
  indexes: Array<number>,
  /** The largest first. */
  children: Array<ProfileNode>,
};

/** What a node of a profile stands for. */
export type ProfileKind = "total" | "person" | "retry" | "compaction" | "model" | "tools" | "unattributed" | "program" | "other" | "approval" | "question" | "first-token" | "reasoning" | "reply" | "arguments" | "unsplit" | "setup" | "system" | "schemas" | "instructions" | "prompt" | "command" | "read" | "edit" | "search" | "web" | "subagent" | "target" | "own" | "more";

/** US dollars by the kind of token. Fees, and logged costs of models with no list price, are in none. */
export type CostByRate = {
  /** Input that was not cached. */
  input: number,
  /** Input that was read from the cache. */
  cacheRead: number,
  /** Input that was written to the cache. */
  cacheWrite: number,
  /** With the reasoning. */
  output: number,
};

/** What a session's context was made of. */
export type Context = {
  /** The rows that grew it most, the largest first. */
  growth: Array<Growth>,
  /** Each version of the system prompt and of the tools' schemas that the log has. */
  setups: Array<Setup>,
};

/** What a row added to the context. */
export type Growth = {
  /** The row. */
  index: number,
  /** How many tokens. */
  tokens: number,
  /** Several rows share the growth between two requests, and this is its share by bytes. */
  estimated: boolean,
};

/** What the model was given before the conversation. */
export type Setup = {
  /** What it is. */
  kind: SetupKind,
  /** The turn from which it held. */
  turn: number,
  /** Its size. */
  bytes: number,
};

/** What the model is given before the conversation. */
export type SetupKind = "system" | "tools";

/** A run's totals, with inherited history left out. */
export type Summary = {
  /** How its last turn ended. `null` if it has no turn of its own, or the log has no times to tell by. */
  outcome: Outcome | null,
  /** The ids of the sessions whose work it copied, as far as they are known. */
  inheritedFrom?: Array<string>,
  /** How many turns. */
  turns: number,
  /** How many steps. */
  steps: number,
  /** How many calls the model made. */
  calls: number,
  /** How many calls other calls made. */
  subCalls: number,
  /** How many calls, requests and turns failed. */
  failures: number,
  /** `failures` is a lower bound, as the four counts above it are. */
  failuresAtLeast: boolean,
  /** The sum of the tokens that were logged. */
  tokens: TokenTotals,
  /** The tokens are lower bounds. */
  tokensAtLeast: boolean,
  /** The largest input of one of its own requests, cached tokens included. */
  peakContextTokens: number | null,
  /** An estimate of the cost. */
  cost: Cost,
  /** The same with the child sessions. */
  family: Family,
  /** Wall time, with idle time left out. */
  wallMs: number | null,
  /** The wall time is a lower bound. */
  wallAtLeast: boolean,
  /** The time between turns. */
  idleMs: number | null,
  /** The parts of the wall time. */
  time: Time,
  /** The parts of `time` that may truly be shorter. */
  timeAtMost?: Array<Part>,
  /** The parts of `time` that may truly be longer. One that is in both lists is only about right. */
  timeAtLeast?: Array<Part>,
  /** The indexes of the calls that set the length. */
  criticalChain: Array<number>,
  /** Calls by tool, the longest in all first. */
  tools: Array<Tally>,
  /** Calls that were made more than once with the same arguments. */
  repeated: (Tally & { arguments: string })[],
};

/** How a session's last turn ended. */
export type Outcome = "completed" | "unfinished" | "stopped" | "crashed" | "failed";

/** Sums of tokens. Each that the log leaves unknown is `null`. */
export type TokenTotals = {
  /** Without the cached input. */
  input: number | null,
  /** Input that was read from the cache. */
  cacheRead: number | null,
  /** Input that was written to the cache. */
  cacheWrite: number | null,
  /** With the reasoning. */
  output: number | null,
  /** The part of the output that was reasoning. */
  reasoning: number | null,
};

/** An estimate at list prices, or at those that were given. */
export type Cost = {
  /** In US dollars. `null` if no request has a price. */
  usd: number | null,
  /** `usd` is a lower bound. */
  atLeast: boolean,
  /** How many requests have no price, or no tokens in the log. */
  unpriced: number,
  /** The date of the list prices. */
  pricesOf: string,
};

/** Totals with those of every descendant. */
export type Family = {
  /** The sum of the tokens that were logged. */
  tokens: TokenTotals,
  /** The tokens are lower bounds. */
  tokensAtLeast: boolean,
  /** How many calls, requests and turns failed. */
  failures: number,
  /** `failures` is a lower bound. */
  failuresAtLeast: boolean,
  /** An estimate of the cost. */
  cost: Cost,
  /** How many subagents are in no total, because their logs are not here. */
  missingLogs: number,
};

/** Wall time in parts that add up to it. Each instant counts under the first that fits. */
export type Time = {
  /** Approvals and questions. */
  person: number | null,
  /** Failed requests that were tried again, and the waits after them. */
  retry: number | null,
  /** Shrinking the context. */
  compaction: number | null,
  /** Model requests. */
  model: number | null,
  /** With a tool running. */
  tools: number | null,
  /** Where a span of unknown timing may have been running. */
  unattributed: number | null,
  /** Inside a program, with no sub-call open. */
  program: number | null,
  /** None of those. */
  other: number | null,
};

/** Each instant is counted under the first of these that fits. */
export type Part = "person" | "retry" | "compaction" | "model" | "tools" | "unattributed" | "program" | "other";

/** The figures of a group of calls. */
export type Tally = {
  /** The tool. */
  name: string,
  /** For calls that were made again and again. */
  arguments?: string,
  /** The first call's row. */
  firstIndex: number,
  /** How many calls. */
  calls: number,
  /** How many failed. */
  failures: number,
  /** How many durations are bounds. */
  bounds: number,
  /** How many calls are running or unknown. */
  unmeasured: number,
  /** The sum of the durations. */
  totalMs: number | null,
  /** The median duration. */
  medianMs: number | null,
  /** The longest duration of a call that was not held. */
  slowestMs: number | null,
  /** That call's row. */
  slowestIndex: number | null,
};

/** Something that was skipped or is doubtful. */
export type Warning = {
  /** In English. */
  message: string,
  /** Where it is in its file. */
  line?: number,
};

export type CallRow = Cell & Call & { kind: "tool" | "subtool" };

/** A numbered cell of the Trajectory. */
export type Row = (Cell & { kind: "user" | "message" }) | CallRow;
