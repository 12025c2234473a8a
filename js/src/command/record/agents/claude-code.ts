// Claude Code. Its spans time each call, approval and request, and its log events the hooks.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { withPathInErrors } from '../../errors.js'
import { say } from '../../language.js'
import { intervalBefore, type Span, type TelemetryEvent } from '../otlp.js'
import type { RecordedTime } from '../times.js'
import { type Agent, noticesOfCollector, type RecordingLaunch } from './agent.js'

type Signal = 'TRACES' | 'LOGS'

type Variables = Record<string, string | undefined>

interface Settings {
  env?: Variables
}

interface VariableSource {
  /** The environment has none. */
  name?: string
  variables: Variables
}

const TELEMETRY_VARIABLE = 'CLAUDE_CODE_ENABLE_TELEMETRY'
const EXPORT_INTERVAL_MS = '500'

/** Its settings files go before its environment, and `--settings` before those. Only the last such flag counts. */
function launch(given: string[], address: string): RecordingLaunch {
  const { settings, parameters } = takeSettings(given)
  const env: Variables = { ...settings.env, [TELEMETRY_VARIABLE]: '1', CLAUDE_CODE_ENHANCED_TELEMETRY_BETA: '1' }
  const sources = variableSources(settings)
  const telemetrySwitch = sourceOf(TELEMETRY_VARIABLE, sources)?.variables[TELEMETRY_VARIABLE] ?? ''
  const isTelemetryOn = /^(1|true|yes|on)$/i.test(telemetrySwitch)
  // An exporter that was named for other programs must not begin to get this one's data.
  if (!isTelemetryOn) env.OTEL_METRICS_EXPORTER = 'none'
  const ownCollector = (signal: Signal) => (isTelemetryOn ? exporterSource(signal, sources) : undefined)
  const notices = noticesOfCollector(ownCollector('TRACES'))
  Object.assign(env, signalVariables('TRACES', address))
  const logsCollector = ownCollector('LOGS')
  if (logsCollector) {
    notices.push(
      say(
        `Hooks are not timed: they are in Claude Code's log events, which stay with the collector that ${logsCollector} names.`,
        `钩子不会被计时：它们在 Claude Code 的日志事件中，而这些事件仍发给 ${logsCollector} 指定的收集器。`,
      ),
    )
  } else {
    Object.assign(env, signalVariables('LOGS', address))
  }
  return {
    parameters: ['--settings', temporarySettingsFile({ ...settings, env }), ...parameters],
    variables: {},
    tried: '--settings (CLAUDE_CODE_ENABLE_TELEMETRY, OTEL_TRACES_EXPORTER)',
    notices,
  }
}

function signalVariables(signal: Signal, address: string): Record<string, string> {
  return {
    [`OTEL_${signal}_EXPORTER`]: 'otlp',
    [`OTEL_${signal}_EXPORT_INTERVAL`]: EXPORT_INTERVAL_MS,
    [`OTEL_EXPORTER_OTLP_${signal}_PROTOCOL`]: 'http/json',
    [`OTEL_EXPORTER_OTLP_${signal}_ENDPOINT`]: `${address}/v1/${signal.toLowerCase()}`,
  }
}

/** The settings that the person gave, and their other parameters. */
function takeSettings(args: string[]): { settings: Settings; parameters: string[] } {
  const { values, tokens } = parseArgs({ args, options: { settings: { type: 'string' } }, strict: false, tokens: true })
  if (values.settings === undefined) return { settings: {}, parameters: args }
  const taken = new Set<number>()
  for (const token of tokens) {
    if (token.kind !== 'option' || token.name !== 'settings') continue
    taken.add(token.index)
    if (!token.inlineValue) taken.add(token.index + 1)
  }
  const given = String(values.settings)
  const settings = withPathInErrors('--settings', () => {
    const json = given.trimStart().startsWith('{') ? given : readFileSync(given, 'utf8')
    return JSON.parse(json) as Settings
  })
  return { settings, parameters: args.filter((_, index) => !taken.has(index)) }
}

/** The one that wins comes first. */
function variableSources(settings: Settings): VariableSource[] {
  const ownFolder = process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude')
  const files = ['.claude/settings.local.json', '.claude/settings.json', join(ownFolder, 'settings.json')]
  return [
    { name: '--settings', variables: settings.env ?? {} },
    ...files.map(name => ({ name, variables: variablesInFile(name) })),
    { variables: process.env },
  ]
}

function variablesInFile(path: string): Variables {
  try {
    return (JSON.parse(readFileSync(path, 'utf8')) as Settings).env ?? {}
  } catch {
    return {}
  }
}

function sourceOf(variable: string, sources: VariableSource[]): VariableSource | undefined {
  return sources.find(({ variables }) => variables[variable])
}

/** Where the person has chosen an exporter for a signal, if anywhere. */
function exporterSource(signal: Signal, sources: VariableSource[]): string | undefined {
  const variable = `OTEL_${signal}_EXPORTER`
  const source = sourceOf(variable, sources)
  if (!source || source.variables[variable] === 'none') return undefined
  return source.name ?? variable
}

/** The person's settings may hold keys, which a parameter would show in the list of processes. */
function temporarySettingsFile(settings: Settings): string {
  const folder = mkdtempSync(join(tmpdir(), 'sublane-record-'))
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }))
  const path = join(folder, 'settings.json')
  writeFileSync(path, JSON.stringify(settings))
  return path
}

function readSpan(span: Span): RecordedTime[] {
  const { start, end, attributes } = span
  const callId = attributes.tool_use_id
  switch (span.name) {
    case 'claude_code.tool.execution':
      return [{ type: 'call', callId, start, end }]
    case 'claude_code.tool.blocked_on_user':
      // Every call has this span, even one that a rule allows.
      return attributes.source?.startsWith('user') ? [{ type: 'approval', callId, start, end }] : []
    case 'claude_code.llm_request':
      return attributes.success === 'true' ? [lastTry(span)] : []
    default:
      return []
  }
}

/** The span covers all tries. The log has those that failed. */
function lastTry({ start, end, attributes, events }: Span): RecordedTime {
  const attempts = events.filter(event => event.name === 'gen_ai.request.attempt')
  const tryStart = attempts.at(-1)?.time ?? start
  return {
    type: 'request',
    sessionId: attributes['session.id'],
    responseId: attributes['gen_ai.response.id'],
    start: tryStart,
    firstToken: tryStart + Number(attributes.ttft_ms),
    end,
  }
}

function readEvent(event: TelemetryEvent): RecordedTime[] {
  const isOfCall = /Tool|Permission/.test(event.attributes.hook_event ?? '')
  if (event.name !== 'hook_execution_complete' || !isOfCall) return []
  return [{ type: 'hook', sessionId: event.attributes['session.id'], ...intervalBefore(event, 'total_duration_ms') }]
}

export const claudeCode: Agent = {
  folderVariables: ['CLAUDE_'],
  stream: { launch, sessionAttribute: 'session.id', newReader: () => ({ readSpan, readEvent }) },
}
