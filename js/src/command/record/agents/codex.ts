// Codex. Its spans are those of its own code, so their names may change with its version.

import { homedir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { UserError } from '../../errors.js'
import { say } from '../../language.js'
import { intervalBefore, type Span } from '../otlp.js'
import { SpanTree } from '../span-tree.js'
import type { RecordedTime } from '../times.js'
import { type Agent, fileMatching, type RecordingLaunch, type StreamReader } from './agent.js'

const SESSION_ATTRIBUTE = 'conversation.id'
const OWN_EXPORTER = /^[^#\n]*trace_exporter(?!\s*=\s*["']?none)/m

/** Its log events are never switched on: they hold output, and make it post to its vendor. */
function launch(parameters: string[], address: string): RecordingLaunch {
  refuseOwnExporter(parameters)
  const exporter = `otel.trace_exporter={otlp-http={endpoint="${address}/v1/traces",protocol="json"}}`
  // It does not send its last spans when it fails, so they must go at once.
  const variables = { OTEL_BSP_SCHEDULE_DELAY: '50' }
  return { parameters: ['-c', exporter, ...parameters], variables, tried: '-c otel.trace_exporter', notices: [] }
}

/** Codex would merge the two exporters, and then refuse to start. */
function refuseOwnExporter(parameters: string[]): void {
  const ownFolder = process.env.CODEX_HOME || join(homedir(), '.codex')
  const files = [
    join(ownFolder, 'config.toml'),
    '.codex/config.toml',
    '/etc/codex/config.toml',
    '/etc/codex/managed_config.toml',
  ]
  const options = { config: { type: 'string', short: 'c', multiple: true } } as const
  const overrides = parseArgs({ args: parameters, options, strict: false }).values.config ?? []
  const isOnCommandLine = overrides.some(override => OWN_EXPORTER.test(String(override)))
  const source = isOnCommandLine ? '-c' : fileMatching(files, OWN_EXPORTER)
  if (!source) return
  throw new UserError(
    say(
      `Codex has a trace exporter of yours, in ${source}, and can have only one.`,
      `Codex 已有你的追踪导出器（${source}），且只能有一个。`,
    ),
  )
}

class CodexReader implements StreamReader {
  readonly #tree = new SpanTree()

  readSpan(span: Span): RecordedTime[] {
    switch (span.name) {
      case 'unified_exec.exec_command':
        return commandTimes(span, this.#tree.takeBeneath(span))
      case 'mcp.tools.call':
        return [{ type: 'call', callId: span.attributes['tool.call_id'], start: span.start, end: span.end }]
      case 'dispatch_tool_call_with_state':
        return hookTimes(span, this.#tree.takeBeneath(span))
      case 'try_run_sampling_request':
        return requestTimes(this.#tree.takeBeneath(span))
      default:
        this.#tree.add(span)
        return []
    }
  }
}

/** No span is the wait for approval, which lies between the call's start and its process's. */
function commandTimes({ start, end, attributes }: Span, beneath: Span[]): RecordedTime[] {
  const callId = attributes.call_id
  const spawn = beneath.findLast(span => span.name === 'codex.process.spawn')
  // Only a refused command has no outcome. Of any other, the wait cannot be told from the work without that span.
  if (!spawn && attributes.outcome) return []
  const times: RecordedTime[] = [{ type: 'approval', callId, start, end: spawn?.start ?? end, atMost: true }]
  // A command that is still running when its call returns has no end here.
  if (spawn && attributes.outcome === 'exited') times.push({ type: 'call', callId, start: spawn.start, end })
  return times
}

function hookTimes(dispatch: Span, beneath: Span[]): RecordedTime[] {
  const sessionId = dispatch.events.map(event => event.attributes[SESSION_ATTRIBUTE]).find(Boolean)
  const hooks = beneath.filter(span => span.name === 'codex.hooks.command')
  return hooks.map(({ start, end }) => ({ type: 'hook', sessionId, start, end }))
}

/** Each try has an event, which is written when its answer begins. */
function requestTimes(beneath: Span[]): RecordedTime[] {
  const sampling = beneath.find(span => span.name === 'codex.sampling')
  if (!sampling) return []
  const sessionId = sampling.attributes[SESSION_ATTRIBUTE]
  const firstItem = beneath.find(
    span => span.name === 'handle_responses' && span.attributes.from === 'output_item_added',
  )
  const tries = beneath.flatMap(span => span.events).filter(event => event.name === 'codex.api_request')
  // Over a WebSocket there is no such event.
  if (tries.length === 0 && firstItem) {
    return [{ type: 'request', sessionId, start: sampling.start, firstToken: firstItem.end, end: sampling.end }]
  }
  return tries.map(event => {
    const untilAnswer = intervalBefore(event, 'duration_ms')
    const failed = event.attributes['http.response.status_code'] !== '200'
    if (failed) return { type: 'request', sessionId, ...untilAnswer, failed }
    return { type: 'request', sessionId, start: untilAnswer.start, firstToken: firstItem?.end, end: sampling.end }
  })
}

export const codex: Agent = {
  folderVariables: ['CODEX_'],
  stream: { launch, sessionAttribute: SESSION_ATTRIBUTE, newReader: () => new CodexReader() },
}
