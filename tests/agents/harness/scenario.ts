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
  /** The work that the call's sub-calls or subagent do before it returns. */
  runs?: string[]
  /** The work that goes on after the call has returned. */
  launches?: string
  /** The time limit that the call runs into. */
  timeoutMs?: number
  /** The person's answer, if the agent asks before it makes the call. */
  approval?: 'given' | 'refused'
  /** The call's work, during which the person interrupts the agent. */
  interrupted?: string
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
  /** At a terminal: the person's further prompts. Before one they may compact the context, or quit and resume. */
  laterTurns?: (Script & { after?: 'compaction' | 'resume' })[]
  /** The agent is set to compact of its own accord, and each request that is no part of a session is for the summary. */
  compactsItself?: true
}

/** A reply as it is sent, with its ids and its tokens. */
export interface Answer {
  id: string
  text: string
  calls: (Call & { id: string })[]
  tokens: Tokens
}

/** The wire format of a model's API. */
export interface Protocol<Body = never> {
  /** The text of a request that neither the model nor a tool wrote. Null if the request is no part of a session, like one for a title. */
  prompts(body: Body): string | null
  /** Which of the counts the format can carry. The others are 0. */
  tokens: (keyof Tokens)[]
  /** The tag in which agents of this protocol ask for a summary, if not `summary`. */
  summaryTag?: string
  /** The events up to the first token, and the rest. */
  events(answer: Answer, body: Body, path: string): [opening: string, closing: string]
}

export type LogRecord = Record<string, unknown>

/** How to start an agent's process. */
export interface Launch {
  command: string
  parameters: string[]
  variables: Record<string, string>
}

/** What an agent shows at a terminal, and what a person types there. Keys have the names that tmux gives them. */
export interface Terminal {
  /** Writes the agent's settings, and says how to start it. */
  launch(stage: Stage, resume: boolean): Launch
  /** On the screen once the agent takes a prompt. */
  ready: RegExp
  /** On the screen while the agent works. */
  busy: RegExp
  approval: { question: RegExp; keys: { given: string; refused: string } }
  /** Shown after Escape by an agent that needs a second Escape to be interrupted. */
  confirmsInterrupt?: RegExp
  compaction: { command: string; done: RegExp }
  quit: string
}

/** What decides whether a log can give a call's exact time. */
export interface Circumstances {
  tool: string
  /** An earlier sibling ended after this call did, or only just before. */
  held: boolean
  /** Another call was open at the same time, other than its parent or its sub-calls. */
  overlapped: boolean
  /** The scenario has a hook. */
  hooked: boolean
}

/** What a log holds of what happens at a terminal. */
export interface LoggedAtTerminal {
  approvalTime: boolean
  compactionTime: boolean
  compactionTokens: boolean
  interruptedCallEnd: boolean
  /** After an interrupt the agent logs one more request, which it never sent. */
  unsentRequest?: true
  /** An interrupt loses the tokens of the request that made the call. */
  losesInterruptedTokens?: true
}

export interface Agent {
  name: string
  protocol: Protocol
  scenarios: Scenario[]
  /** How much longer than the work itself an exact time may be: what the agent takes to start it and get its result. */
  toleranceMs: number
  /** The times that docs/formats.md calls exact. A bound instead of one is a fault. `isFirst` means first of its session in one run. */
  exact?: { request?(request: Request, isFirst: boolean): boolean; call?(call: Circumstances): boolean }
  /** The agent is run under `sublane record`. */
  isRecorded?: true
  /** Each reply must have its first token. */
  hasFirstTokens?: true
  /** The agent runs with its default model, so each request must have a price. */
  usesDefaultModel?: true
  logsAtTerminal?: LoggedAtTerminal
  /** The log cannot tell a call's own hook from the call, so an exact time may include it. */
  hooksInCalls?: true
  /** The agent logs a request's tokens only once the request's calls have ended, so a kill loses them. */
  countsAfterCalls?: true
  /** The log lists a program's sub-calls without their times, which must then be unknown. */
  untimedSubCalls?: true
  /** The log lacks what the person wrote. */
  omitsPrompts?: true
  /** Where a subagent's figures are: among its parent's rows, in `children`, or only in its own log. */
  subagents: 'rows' | 'children' | 'apart'
  /** Whether the log records such a failed request. */
  logsFailure(request: Request): boolean
  /** The id that the log gives a call, if that is not the model's. */
  loggedCallId?(call: { tool: string; callId: string }): string
  version(stage: Stage): string
  /** Gives the agent the prompt, and returns when it has finished or was killed. */
  run(stage: Stage, prompt: string, resume: boolean): Promise<void>
  /** The folder of the agent's logs, beneath the home. */
  logs: string
  /** Whether a file in that folder is a subagent's, from its path and first record. */
  isSubagent(path: string, first: LogRecord): boolean
  /** Takes the agent's own prompts and tool descriptions out of a record. */
  cut(record: LogRecord): void
}
