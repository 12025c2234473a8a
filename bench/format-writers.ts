// Writes the same generated run in each of the formats other than dsh.

import { appendFileSync } from 'node:fs'
import { LOG_START } from './log-writer.js'

const SUB_CALLS_PER_PARENT = 50
const BETWEEN_STARTS_MS = 20
const SUB_CALL_MS = 15
const OUTPUT = 'const value = parse("name")\n'.repeat(6)

interface TimedCall {
  id: string
  path: string
  start: number
  end: number
}

/** Gives the records of one turn: a parent and its sub-calls. */
export type TurnWriter = (parent: TimedCall, subCalls: TimedCall[]) => object[]

const isoDate = (time: number): string => new Date(time).toISOString()

/** `agentId` is that of the subagent whose line this is. */
function claudeLine(type: string, uuid: string, time: number, message: object, agentId?: string): object {
  const isSidechain = agentId !== undefined
  return { type, uuid, sessionId: 'generated', timestamp: isoDate(time), isSidechain, agentId, message }
}

function claudeToolUse({ id, start }: TimedCall, name: string, input: object, agentId?: string): object {
  const message = { id, content: [{ type: 'tool_use', id, name, input }] }
  return claudeLine('assistant', `use-${id}`, start, message, agentId)
}

function claudeToolResult({ id, end }: TimedCall, agentId?: string): object {
  const message = { content: [{ type: 'tool_result', tool_use_id: id, content: OUTPUT }] }
  return claudeLine('user', `result-${id}`, end, message, agentId)
}

function claudeTurn(parent: TimedCall, subCalls: TimedCall[]): object[] {
  const agentId = parent.id
  const subCallLines = subCalls.flatMap(call => [
    claudeToolUse(call, 'Read', { path: call.path }, agentId),
    claudeToolResult(call, agentId),
  ])
  return [
    claudeLine('user', `ask-${parent.id}`, parent.start, { content: 'Read the files' }),
    claudeToolUse(parent, 'Task', { prompt: parent.id }),
    claudeLine('user', `task-${parent.id}`, parent.start, { content: parent.id }, agentId),
    ...subCallLines,
    claudeToolResult(parent),
  ]
}

function codexLine(type: string, time: number, payload: object): object {
  return { timestamp: isoDate(time), type, payload }
}

function codexCommand({ id, path, start, end }: TimedCall): object {
  const item = { type: 'CommandExecution', id, command: ['cat', path], aggregated_output: OUTPUT, exit_code: 0 }
  return codexLine('event_msg', end, { type: 'item_completed', started_at_ms: start, completed_at_ms: end, item })
}

function codexTurn(parent: TimedCall, subCalls: TimedCall[]): object[] {
  const call = { type: 'custom_tool_call', name: 'exec', call_id: parent.id, input: 'await readAll()' }
  const output = { type: 'custom_tool_call_output', call_id: parent.id, output: OUTPUT }
  return [
    codexLine('event_msg', parent.start, { type: 'task_started' }),
    codexLine('response_item', parent.start, call),
    ...subCalls.map(codexCommand),
    codexLine('response_item', parent.end, output),
    codexLine('event_msg', parent.end, { type: 'task_complete' }),
  ]
}

function spanAttributes(call: TimedCall): { key: string; value: string }[] {
  return [
    { key: 'gen_ai.operation.name', value: 'execute_tool' },
    { key: 'gen_ai.tool.call.arguments', value: call.path },
    { key: 'gen_ai.tool.call.result', value: OUTPUT },
  ]
}

function otlpTurn(parent: TimedCall, subCalls: TimedCall[]): object[] {
  const spans = [...subCalls, parent].map(call => ({
    traceId: parent.id,
    spanId: call.id,
    parentSpanId: call === parent ? '' : parent.id,
    name: 'read',
    startTimeUnixNano: `${call.start}000000`,
    endTimeUnixNano: `${call.end}000000`,
    attributes: spanAttributes(call).map(({ key, value }) => ({ key, value: { stringValue: value } })),
  }))
  return [{ resourceSpans: [{ scopeSpans: [{ spans }] }] }]
}

function jaegerTurn(parent: TimedCall, subCalls: TimedCall[]): object[] {
  const spans = [...subCalls, parent].map(call => ({
    traceID: parent.id,
    spanID: call.id,
    references: call === parent ? [] : [{ refType: 'CHILD_OF', spanID: parent.id }],
    operationName: 'read',
    startTime: call.start * 1000,
    duration: (call.end - call.start) * 1000,
    tags: spanAttributes(call),
  }))
  return [{ data: [{ traceID: parent.id, spans }] }]
}

export const TURN_WRITERS: Record<string, TurnWriter> = {
  'Claude Code': claudeTurn,
  Codex: codexTurn,
  OTLP: otlpTurn,
  Jaeger: jaegerTurn,
}

function timedCall(idPrefix: string, number: number, durationMs: number): TimedCall {
  const start = LOG_START + number * BETWEEN_STARTS_MS
  return { id: `${idPrefix}-${number}`, path: `src/file-${number}.ts`, start, end: start + durationMs }
}

export function writeTurns(path: string, writer: TurnWriter, subCallCount: number): void {
  for (let first = 1; first <= subCallCount; first += SUB_CALLS_PER_PARENT) {
    const parent = timedCall('parent', first, SUB_CALLS_PER_PARENT * BETWEEN_STARTS_MS - 1)
    const subCalls = Array.from({ length: SUB_CALLS_PER_PARENT }, (_, index) =>
      timedCall('call', first + index, SUB_CALL_MS),
    )
    const lines = writer(parent, subCalls).map(record => `${JSON.stringify(record)}\n`)
    appendFileSync(path, lines.join(''))
  }
}
