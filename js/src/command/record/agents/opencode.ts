// OpenCode. Its spans time each call and approval. Those of its requests end only after their calls, and are not used.

import type { Span } from '../otlp.js'
import { SpanTree } from '../span-tree.js'
import type { RecordedTime } from '../times.js'
import { type Agent, noticesOfCollector, type RecordingLaunch, type StreamReader, variableAmong } from './agent.js'

const ENDPOINT_VARIABLE = 'OTEL_EXPORTER_OTLP_ENDPOINT'

function launch(parameters: string[], address: string): RecordingLaunch {
  // It does not send its last spans when it ends, so they must go at once.
  const variables = { [ENDPOINT_VARIABLE]: address, OTEL_BSP_SCHEDULE_DELAY: '50' }
  const notices = noticesOfCollector(variableAmong([ENDPOINT_VARIABLE]))
  return { parameters, variables, tried: ENDPOINT_VARIABLE, notices }
}

class OpenCodeReader implements StreamReader {
  readonly #tree = new SpanTree()

  readSpan(span: Span): RecordedTime[] {
    if (span.name === 'Tool.execute') return callTimes(span, this.#tree.takeBeneath(span))
    this.#tree.add(span)
    return []
  }
}

function callTimes(execution: Span, beneath: Span[]): RecordedTime[] {
  const callId = execution.attributes['tool.call_id']
  const asks = beneath.filter(span => span.name === 'Permission.ask')
  const times = asks.map(({ start, end }): RecordedTime => ({ type: 'approval', callId, start, end }))
  if (asks.some(ask => ask.failed)) return times
  const command = beneath.find(span => span.name === 'ShellTool.run')
  const start = command?.start ?? asks.at(-1)?.end ?? execution.start
  return [...times, { type: 'call', callId, start, end: execution.end }]
}

export const openCode: Agent = {
  folderVariables: ['OPENCODE_', 'XDG_DATA_HOME'],
  stream: { launch, sessionAttribute: 'session.id', newReader: () => new OpenCodeReader() },
}
