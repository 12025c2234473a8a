// What is kept of a run: an agent's times, or any other program's traces.

import { say } from '../language.js'
import {
  type AgentStream,
  noticesOfCollector,
  type RecordingLaunch,
  type StreamReader,
  variableAmong,
} from './agents/agent.js'
import { type ExportRequest, logEventsIn, spansIn } from './otlp.js'
import { newPathIn, SavedFile } from './saved-file.js'
import { isId, lineOf, type RecordedTime, TIMES_HEADER } from './times.js'

const TRACES_ENDPOINT_VARIABLES = ['OTEL_EXPORTER_OTLP_TRACES_ENDPOINT', 'OTEL_EXPORTER_OTLP_ENDPOINT']

export interface Recording {
  readonly file: SavedFile
  /** How many times, or spans, have come. */
  readonly count: number
  /** Throws, with the cause, if the program must be left as it is. */
  launch(parameters: string[], address: string): RecordingLaunch
  /** Throws if the text is not OTLP JSON. */
  receive(json: string): void
  finish(): void
}

/** The parser's own message would quote the request. */
function parseRequest(json: string) {
  try {
    const request = JSON.parse(json) as ExportRequest
    return { spans: spansIn(request), events: logEventsIn(request) }
  } catch {
    throw new Error(say('It is not OTLP JSON.', '它不是 OTLP JSON。'))
  }
}

export class TimesRecording implements Recording {
  readonly file: SavedFile
  readonly sessionIds = new Set<string>()
  count = 0
  readonly #stream: AgentStream
  readonly #reader: StreamReader

  constructor(stream: AgentStream, output: string | undefined) {
    this.file = new SavedFile(output ?? newPathIn('times'))
    this.#stream = stream
    this.#reader = stream.newReader()
  }

  launch(parameters: string[], address: string): RecordingLaunch {
    return this.#stream.launch(parameters, address)
  }

  receive(json: string): void {
    const { spans, events } = parseRequest(json)
    for (const span of spans) {
      this.#saveSession(span.attributes[this.#stream.sessionAttribute])
      this.#saveTimes(this.#reader.readSpan(span))
    }
    for (const event of events) {
      this.#saveTimes(this.#reader.readEvent?.(event) ?? [])
    }
  }

  finish(): void {
    this.#saveTimes(this.#reader.finish?.() ?? [])
  }

  #saveSession(id: string | undefined): void {
    if (!isId(id) || this.sessionIds.has(id)) return
    this.sessionIds.add(id)
    this.#save([JSON.stringify({ type: 'session', id })])
  }

  #saveTimes(times: RecordedTime[]): void {
    const lines = times.flatMap(time => lineOf(time) ?? [])
    this.count += lines.length
    if (lines.length > 0) this.#save(lines)
  }

  #save(lines: string[]): void {
    this.file.append(this.file.hasLines ? lines : [TIMES_HEADER, ...lines])
  }
}

export class TraceRecording implements Recording {
  readonly file: SavedFile
  count = 0

  constructor(output: string | undefined) {
    this.file = new SavedFile(output ?? newPathIn('traces'))
  }

  /** The person's own endpoint keeps their logs and metrics. */
  launch(parameters: string[], address: string): RecordingLaunch {
    const variables = {
      OTEL_EXPORTER_OTLP_ENDPOINT: process.env.OTEL_EXPORTER_OTLP_ENDPOINT || address,
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${address}/v1/traces`,
      OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: 'http/protobuf',
      OTEL_TRACES_EXPORTER: 'otlp',
      OTEL_BSP_SCHEDULE_DELAY: process.env.OTEL_BSP_SCHEDULE_DELAY || '500',
    }
    const hasOtherExporter = !['', 'otlp', 'none'].includes(process.env.OTEL_TRACES_EXPORTER ?? '')
    const notices = noticesOfCollector(
      hasOtherExporter ? 'OTEL_TRACES_EXPORTER' : variableAmong(TRACES_ENDPOINT_VARIABLES),
    )
    return { parameters, variables, tried: 'OTEL_EXPORTER_OTLP_TRACES_ENDPOINT (OTLP/HTTP)', notices }
  }

  /** The text is kept as it came, since parsing would round its stamps. */
  receive(json: string): void {
    const { spans } = parseRequest(json)
    this.count += spans.length
    if (spans.length > 0) this.file.append([json.trim().replace(/[\r\n]/g, ' ')])
  }

  finish(): void {}
}
