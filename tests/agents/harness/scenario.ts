// What a scenario says, and what an agent must supply to be run in one.

import type { Request, Tokens } from '../truth.js'
import type { Stage } from './stage.js'

/**
 * A call that the model makes. `does`, `runs` and `launches` name pieces of work, which time themselves:
 * a `work` command, a `nap`, or the session of a subagent.
 */
export interface Call {
  tool: string
  input: object | string
  /** The work that is the whole of the call. */
  does?: string
  /** The work that its sub-calls or its subagent do before it returns. */
  runs?: string[]
  /** The work that goes on after it has returned. */
  launches?: string
  /** The limit that it runs into. */
  timeoutMs?: number
}

/** One answer of the model: text, calls, or an HTTP error. */
export interface Reply {
  text?: string
  calls?: Call[]
  status?: number
  /** The wait for the first token, or for the error. */
  waitMs?: number
}

/** A prompt, and the model's answers to the requests that follow it. */
export interface Script {
  prompt: string
  replies: Reply[]
}

export interface Scenario extends Script {
  name: string
  /** By the name of their session. */
  subagents?: Record<string, Script>
  /** Runs `work hook` for so long after each call. */
  hookMs?: number
  /** More of the agent's environment. */
  variables?: Record<string, string>
  /** What the person types while the work of this name runs. */
  typed?: { during: string; text: string }
  /** The agent is killed during the work of this name, and later resumed with this script. */
  resume?: Script & { killDuring: string }
}

export interface Answer {
  id: string
  text: string
  calls: (Call & { id: string })[]
  tokens: Tokens
}

/** The wire format of a model's API. */
export interface Protocol<Body = never> {
  /** The text of a request that neither the model nor a tool wrote. Null if it is no part of a session, as a title's is. */
  prompts(body: Body): string | null
  /** Which of the counts it can carry. The others are 0. */
  tokens: (keyof Tokens)[]
  /** The events up to the first token, and the rest. */
  events(answer: Answer, body: Body): [opening: string, closing: string]
}

export type LogRecord = Record<string, unknown>

export interface Agent {
  name: string
  protocol: Protocol
  scenarios: Scenario[]
  /** How much longer than the work itself an exact time may be: what the agent takes to start it and hear back. */
  toleranceMs: number
  /** Its log cannot tell a call's own hook from the call, so an exact time may include it. */
  hooksInCalls?: true
  /** It logs a request's tokens only once its calls have ended, so a kill loses them. */
  countsAfterCalls?: true
  /** It lists a program's sub-calls without their times, which must then be unknown. */
  untimedSubCalls?: true
  /** Its log lacks what the person wrote. */
  omitsPrompts?: true
  /** Where a subagent's figures are: among its parent's rows, in `children`, or only in its own log. */
  subagents: 'rows' | 'children' | 'apart'
  /** Whether its log tells of such a failed request. */
  logsFailure(request: Request): boolean
  /** The id that its log gives a call, if that is not the model's. */
  loggedCallId?(call: { tool: string; callId: string }): string
  version(stage: Stage): string
  /** Gives the agent the prompt, and returns when it has finished or was killed. */
  run(stage: Stage, prompt: string, resume: boolean): Promise<void>
  /** The folder of its logs, beneath the home. */
  logs: string
  /** Whether a file in that folder is a subagent's, from its path and first record. */
  isSubagent(path: string, first: LogRecord): boolean
  /** Takes its own prompts and tool descriptions out of a record. */
  cut(record: LogRecord): void
}
