// Gemini CLI. Its spans take in up to 200 ms of its own work, so each of its times is an upper bound.

import { homedir } from 'node:os'
import { join } from 'node:path'
import { intervalBefore, type Interval, type Span, type TelemetryEvent } from '../otlp.js'
import type { RecordedTime } from '../times.js'
import {
  type Agent,
  fileMatching,
  noticesOfCollector,
  type RecordingLaunch,
  type StreamReader,
  variableAmong,
} from './agent.js'

const SESSION_ATTRIBUTE = 'gen_ai.conversation.id'
const PERSONS_DECISIONS = ['accept', 'reject', 'modify']

function launch(parameters: string[], address: string): RecordingLaunch {
  const files = [join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini', 'settings.json'), '.gemini/settings.json']
  const ownCollector =
    variableAmong(['GEMINI_TELEMETRY_OTLP_ENDPOINT', 'GEMINI_TELEMETRY_OUTFILE', 'GEMINI_TELEMETRY_TARGET']) ??
    fileMatching(files, /"telemetry"\s*:\s*\{[^}]*"enabled"\s*:\s*true/)
  const variables = {
    GEMINI_TELEMETRY_ENABLED: 'true',
    GEMINI_TELEMETRY_TARGET: 'local',
    GEMINI_TELEMETRY_OTLP_PROTOCOL: 'http',
    GEMINI_TELEMETRY_OTLP_ENDPOINT: address,
    GEMINI_TELEMETRY_LOG_PROMPTS: 'false',
    // A file of the person's would take everything.
    GEMINI_TELEMETRY_OUTFILE: '',
    OTEL_BSP_SCHEDULE_DELAY: '500',
    OTEL_BLRP_SCHEDULE_DELAY: '500',
  }
  return { parameters, variables, tried: 'GEMINI_TELEMETRY_*', notices: noticesOfCollector(ownCollector) }
}

/** The calls of one reply. Their spans and their log events come in separate requests, in either order. */
interface Batch {
  schedule?: Span
  calls: Span[]
  /** One for each call that has ended. */
  decisions: string[]
}

class GeminiReader implements StreamReader {
  /** By the id of the span that scheduled them. */
  readonly #batches = new Map<string, Batch>()
  /** By the id of the span that they ran in. */
  readonly #hooks = new Map<string, Interval[]>()

  readSpan(span: Span): RecordedTime[] {
    const { start, end, failed, attributes } = span
    switch (span.name) {
      case 'llm_call':
        return [{ type: 'request', sessionId: attributes[SESSION_ATTRIBUTE], start, end, failed, atMost: true }]
      case 'tool_call':
        this.#batch(span.parentId).calls.push(span)
        return []
      case 'schedule_tool_calls':
        this.#batch(span.id).schedule = span
        return this.#takeIfWhole(span.id)
      default:
        return []
    }
  }

  readEvent(event: TelemetryEvent): RecordedTime[] {
    const { name, spanId, attributes } = event
    if (name === 'gemini_cli.tool_call') {
      this.#batch(spanId).decisions.push(attributes.decision ?? '')
      return this.#takeIfWhole(spanId)
    }
    if (name !== 'gemini_cli.hook_call' || !attributes.hook_event_name?.endsWith('Tool')) return []
    const hook = intervalBefore(event, 'duration_ms')
    this.#hooks.set(spanId, [...this.#hooksIn(spanId), hook])
    return [{ type: 'hook', sessionId: attributes['session.id'], ...hook }]
  }

  finish(): RecordedTime[] {
    return [...this.#batches.values()].flatMap(batch => this.#timesOf(batch))
  }

  #batch(id: string): Batch {
    const batch = this.#batches.get(id) ?? { calls: [], decisions: [] }
    this.#batches.set(id, batch)
    return batch
  }

  #hooksIn(spanId: string): Interval[] {
    return this.#hooks.get(spanId) ?? []
  }

  #takeIfWhole(id: string): RecordedTime[] {
    const batch = this.#batch(id)
    if (!batch.schedule || batch.decisions.length < batch.calls.length) return []
    this.#batches.delete(id)
    return this.#timesOf(batch)
  }

  #timesOf(batch: Batch): RecordedTime[] {
    const calls = batch.calls.map(call => this.#withoutHooks(call))
    calls.sort((first, second) => first.start - second.start)
    return [...this.#approvalBefore(calls[0], batch), ...calls]
  }

  #withoutHooks(call: Span): RecordedTime {
    const end = Math.min(call.end, ...this.#hooksIn(call.id).map(hook => hook.start))
    return { type: 'call', callId: call.attributes['gen_ai.tool.call_id'], start: call.start, end, atMost: true }
  }

  /** A decision names no call, so a wait is placed only where a batch has one call. */
  #approvalBefore(call: RecordedTime | undefined, { schedule, decisions }: Batch): RecordedTime[] {
    const isAsked = decisions.length === 1 && PERSONS_DECISIONS.includes(decisions[0] ?? '')
    if (!call || !schedule || !isAsked) return []
    const start = Math.max(schedule.start, ...this.#hooksIn(schedule.id).map(hook => hook.end))
    return [{ type: 'approval', callId: call.callId, start, end: call.start, atMost: true }]
  }
}

export const geminiCli: Agent = {
  folderVariables: ['GEMINI_'],
  stream: { launch, sessionAttribute: SESSION_ATTRIBUTE, newReader: () => new GeminiReader() },
}
