// What truly happened in a recording, as the mock model and the tools saw it. Times are epoch milliseconds.

export interface Span {
  start: number
  end: number
}

/** Counted as in a report: `input` leaves out cached tokens, and `output` includes `reasoning`. */
export interface Tokens {
  input: number
  cacheRead: number
  cacheWrite: number
  output: number
  reasoning: number
}

export const NO_TOKENS: Readonly<Tokens> = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, reasoning: 0 }

/** The name of the session that the person began. */
export const ROOT = 'root'
/** The name of the work that a scenario's hook does. */
export const HOOK = 'hook'

export interface Request extends Span {
  session: string
  firstToken: number | null
  /** The HTTP status. */
  status: number
  /** Null if the request failed. No two requests have the same. */
  tokens: Tokens | null
}

/** One run of the `work` command or of the `nap` tool. */
export interface Work extends Span {
  name: string
  /** Null if the work was stopped. `end` is then the last time that it was seen running. */
  exitCode: number | null
}

export interface RecordedCall {
  session: string
  tool: string
  callId: string
  /** From the model's first word of the call to its session's next request. The call cannot have taken longer. */
  within: Span
  /** The name of the work that is the whole call. */
  does?: string
  /** The names of the work that its sub-calls or its subagent do. */
  runs?: string[]
  /** The name of the work that goes on after it returns. */
  launches?: string
  timeoutMs?: number
  approval?: 'given' | 'refused'
  /** The call's work, during which the person interrupted the agent. */
  interrupted?: string
}

export interface Truth {
  agent: string
  version: string
  /** Each session's log, from the recording's folder. */
  logs: Record<string, string>
  /** When the agent had a prompt to work on. */
  runs: Span[]
  /** The work that the agent was killed in. */
  killedDuring?: string
  /** When the person first pressed the key that interrupts the agent. */
  interruptedAt?: number
  /** From each question on the screen to the person's answer, in the order of the calls that have an `approval`. */
  approvals?: Span[]
  requests: Request[]
  /** The requests that a compaction made. They are not among `requests`. */
  summaries?: Request[]
  calls: RecordedCall[]
  work: Work[]
}
