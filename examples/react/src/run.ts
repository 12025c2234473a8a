// The client's own record of a run. It has the shape of Sublane's snapshot, so the views take it as it is.

export interface RunningCall {
  callId: string
  name: string
  argsRaw: string
  turn: number
  step: number
  time: number
}

export interface ToolResult {
  kind: 'tool-result'
  callId: string
  call: { name: string; argsRaw: string }
  callTime: number
  time: number
}

export type Block =
  { kind: 'text'; text: string } | { kind: 'tool-call'; callId: string; name: string; argsRaw: string }

export type RunNode =
  | { kind: 'user'; seq: number; time: number; content: { type: 'text'; text: string }[] }
  | { kind: 'assistant'; time: number; turn: number; step: number; blocks: Block[] }
  | ToolResult

export interface Run {
  nodes: RunNode[]
  runningCalls: RunningCall[]
  codeDispatches: Record<string, (RunningCall | ToolResult)[]>
  running: boolean
}

export const EMPTY_RUN: Run = { nodes: [], runningCalls: [], codeDispatches: {}, running: false }
