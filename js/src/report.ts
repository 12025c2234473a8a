// The shape that src/export/report.rs writes. A time that was not observed is null, never 0.

/** `measured`: both ends were seen. `running`: only the start so far. `unknown`: anything else. */
export type Timing = 'measured' | 'running' | 'unknown'

interface Call {
  /** Null for a result whose call is not in the log. */
  name: string | null
  /** Its readable line, such as `Edit  cart/total.ts  +6 −3`. */
  label: string
  /** As logged: it can repeat or be empty. */
  callId: string
  timing: Timing
  /** Null unless `timing` is `measured`. */
  durationMs: number | null
  /** The duration is only an upper bound. */
  atMost: boolean
  isError: boolean
  exitCode?: number
  /** The duration is only a lower bound. */
  atLeast?: true
  /** What ended it before it had finished. */
  stopped?: 'timeout' | 'signal'
  /** The work that went on after it had returned, from the launch to its logged end. */
  background?: { timing: Timing; durationMs: number | null; atMost: boolean; outcome: string | null }
}

interface Cell {
  /** Counts from 1 with no gap. */
  index: number
  turn: number
  text: string
  /** Copied from the session that this one was forked from, and left out of the totals. */
  inherited?: true
}

export interface CallRow extends Cell, Call {
  kind: 'tool' | 'subtool'
}

/** A numbered cell of the Trajectory. */
export type Row = (Cell & { kind: 'user' | 'message' }) | CallRow

/** A sub-call, placed by its share of its parent's dispatch window. The fractions are null if no time was seen. */
export interface Lane extends Call {
  turn: number
  offsetFraction: number | null
  widthFraction: number | null
  /** The lines of its parent's program, from 1, that may have made it. They are inferred. */
  programLines?: number[]
}

/** The figures of a group of calls. */
export interface Tally {
  name: string
  firstIndex: number
  calls: number
  failures: number
  /** How many durations are bounds. */
  bounds: number
  /** How many calls are running or unknown. */
  unmeasured: number
  totalMs: number | null
  medianMs: number | null
  slowestMs: number | null
  slowestIndex: number | null
}

/** `input` leaves out cached tokens; `output` includes `reasoning`. */
type Tokens = Record<'input' | 'cacheRead' | 'cacheWrite' | 'output' | 'reasoning', number>

/** One try at a model request. */
interface Request {
  turn: number
  step: number | null
  model: string | null
  timing: Timing
  durationMs: number | null
  atMost: boolean
  firstTokenMs: number | null
  failed: boolean
  /** Null if they are not logged. */
  tokens: Tokens | null
  /** An estimate of its cost. Null if its model has no price. */
  usd: number | null
  contextWindow?: number
  /** How many tokens that had been sent before were not read from the cache, if it was missed. */
  cacheMissTokens?: number
  /** The row of the call that it was made inside. */
  parentIndex?: number
}

/** An estimate at the list prices of a date, or at those that were given. */
export interface Cost {
  /** Null if no request has a price. */
  usd: number | null
  /** How many requests have none, so that `usd` is a lower bound. */
  unpriced: number
  pricesOf: string
}

/** One thing that made the run slow or costly. */
export interface Finding {
  kind: 'person' | 'request' | 'call' | 'subagent' | 'serial' | 'repeat' | 'retry' | 'compaction' | 'failure' | 'cache-miss' | 'context'
  text: string
  /** The time that it explains. The text says if that is a bound. */
  ms: number | null
  indexes: number[]
  /** A place in `requests`. */
  request?: number
  /** The places in `children` that lead to the report which `indexes` and `request` are of. */
  child?: number[]
}

interface Context {
  /** The rows that grew it most. With `estimated`, several share the growth between two requests. */
  growth: { index: number; tokens: number; estimated: boolean }[]
  /** Each version of the system prompt and of the tools' schemas that the log has. */
  setups: { kind: 'system' | 'tools'; turn: number; bytes: number }[]
}

/** A session that this one started. */
interface Child {
  /** The row of the call that started it. Null if no call fits. */
  parentIndex: number | null
  sessionId: string
  label: string | null
  /** No log names the call: it was matched by prompt, label or time. */
  inferred: boolean
  report: Report
}

type Part = 'person' | 'retry' | 'compaction' | 'model' | 'tools' | 'unattributed' | 'program' | 'other'

export interface Summary {
  turns: number
  steps: number
  calls: number
  subCalls: number
  failures: number
  /** The sum of the tokens that were logged. */
  tokens: Tokens
  /** The largest input of one of its own requests, cached tokens included. */
  peakContextTokens: number | null
  cost: Cost
  /** The same with the child sessions. `missingLogs` counts the subagents that are in no total. */
  family: { tokens: Tokens; cost: Cost; failures: number; missingLogs: number }
  /** Wall time, with idle time left out. */
  wallMs: number | null
  /** Some of the run was not timed, so `wallMs` is a lower bound. */
  wallAtLeast: boolean
  idleMs: number | null
  /** The parts of `wallMs`. */
  time: Record<Part, number | null>
  /** Row indexes. */
  criticalChain: number[]
  /** Calls by tool. */
  tools: Tally[]
  /** Calls that were made more than once with the same arguments. */
  repeated: (Tally & { arguments: string })[]
}

/** Something that was skipped or is doubtful. */
export interface Warning {
  message: string
  line?: number
}

export interface Report {
  rows: Row[]
  lanes: Lane[]
  requests: Request[]
  children: Child[]
  /** The files that its tools wrote or edited. With `atLeast`, the log lacks a part, such as what was overwritten. */
  changes: { path: string; added: number; removed: number; atLeast?: true; indexes: number[] }[]
  /** With the most time first. */
  findings: Finding[]
  context: Context
  summary: Summary
  warnings: Warning[]
}
