// The other formats, each at two sizes, to show that the time to open one grows in step with it.

import { appendFileSync, mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { markdown, sizeName } from './report.js'
import { type Build, checkRead, load } from './rig.js'
import { median } from './samples.js'

const SIZES = [1e4, 1e5]
const PER_PARENT = 50
const EPOCH = Date.UTC(2026, 0, 5, 9)
const OUTPUT = 'const value = parse("name")\n'.repeat(6)

interface Timed {
  id: string
  path: string
  start: number
  end: number
}

/** The records of one turn: a parent and its sub-calls. */
type Writer = (parent: Timed, calls: Timed[]) => object[]

const date = (time: number): string => new Date(time).toISOString()

const claude: Writer = (parent, calls) => {
  const line = (type: string, uuid: string, time: number, message: object, isSidechain: boolean) => ({
    type,
    uuid,
    sessionId: 'generated',
    timestamp: date(time),
    isSidechain,
    agentId: isSidechain ? parent.id : undefined,
    message,
  })
  const use = (call: Timed, name: string, input: object) =>
    line(
      'assistant',
      `use-${call.id}`,
      call.start,
      { id: call.id, content: [{ type: 'tool_use', id: call.id, name, input }] },
      call !== parent,
    )
  const result = (call: Timed) =>
    line(
      'user',
      `result-${call.id}`,
      call.end,
      { content: [{ type: 'tool_result', tool_use_id: call.id, content: OUTPUT }] },
      call !== parent,
    )
  return [
    line('user', `ask-${parent.id}`, parent.start, { content: 'Read the files' }, false),
    use(parent, 'Task', { prompt: parent.id }),
    line('user', `task-${parent.id}`, parent.start, { content: parent.id }, true),
    ...calls.flatMap(call => [use(call, 'Read', { path: call.path }), result(call)]),
    result(parent),
  ]
}

const codex: Writer = (parent, calls) => {
  const line = (type: string, time: number, payload: object) => ({ timestamp: date(time), type, payload })
  const completed = ({ id, path, start, end }: Timed) => {
    const item = { type: 'CommandExecution', id, command: ['cat', path], aggregated_output: OUTPUT, exit_code: 0 }
    return line('event_msg', end, { type: 'item_completed', started_at_ms: start, completed_at_ms: end, item })
  }
  return [
    line('event_msg', parent.start, { type: 'task_started' }),
    line('response_item', parent.start, {
      type: 'custom_tool_call',
      name: 'exec',
      call_id: parent.id,
      input: 'await readAll()',
    }),
    ...calls.map(completed),
    line('response_item', parent.end, { type: 'custom_tool_call_output', call_id: parent.id, output: OUTPUT }),
    line('event_msg', parent.end, { type: 'task_complete' }),
  ]
}

const attributes = (call: Timed): [string, string][] =>
  Object.entries({
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.call.arguments': call.path,
    'gen_ai.tool.call.result': OUTPUT,
  })

const otlp: Writer = (parent, calls) => {
  const spans = [...calls, parent].map(call => ({
    traceId: parent.id,
    spanId: call.id,
    parentSpanId: call === parent ? '' : parent.id,
    name: 'read',
    startTimeUnixNano: `${call.start}000000`,
    endTimeUnixNano: `${call.end}000000`,
    attributes: attributes(call).map(([key, stringValue]) => ({ key, value: { stringValue } })),
  }))
  return [{ resourceSpans: [{ scopeSpans: [{ spans }] }] }]
}

const jaeger: Writer = (parent, calls) => {
  const spans = [...calls, parent].map(call => ({
    traceID: parent.id,
    spanID: call.id,
    references: call === parent ? [] : [{ refType: 'CHILD_OF', spanID: parent.id }],
    operationName: 'read',
    startTime: call.start * 1000,
    duration: (call.end - call.start) * 1000,
    tags: attributes(call).map(([key, value]) => ({ key, value })),
  }))
  return [{ data: [{ traceID: parent.id, spans }] }]
}

const WRITERS: Record<string, Writer> = { 'Claude Code': claude, Codex: codex, OTLP: otlp, Jaeger: jaeger }

function write(path: string, writer: Writer, subCalls: number): void {
  const timed = (id: string, number: number, length: number): Timed => ({
    id,
    path: `src/file-${number}.ts`,
    start: EPOCH + number * 20,
    end: EPOCH + number * 20 + length,
  })
  for (let first = 1; first <= subCalls; first += PER_PARENT) {
    const calls = Array.from({ length: PER_PARENT }, (_, place) => timed(`call-${first + place}`, first + place, 15))
    const records = writer(timed(`parent-${first}`, first, PER_PARENT * 20 - 1), calls)
    appendFileSync(path, records.map(record => `${JSON.stringify(record)}\n`).join(''))
  }
}

/** The table is of the first build. */
export async function otherFormats(builds: Build[], repeats: number): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'sublane-formats-'))
  const rows: string[][] = []
  try {
    for (const [name, writer] of Object.entries(WRITERS)) {
      const [medians, cells]: [number[], string[]] = [[], []]
      for (const subCalls of SIZES) {
        const path = join(folder, `${name}-${subCalls}.json`)
        const plan = { shape: 'many-turns', subCalls } as const
        const measure = `both views ready, ${name}`
        write(path, writer, subCalls)
        for (let round = 0; round < repeats; round++) {
          for (const { rig, samples } of builds) {
            await rig.onPage(async viewer => {
              samples.recorder(plan)(measure, 'ms', (await load(viewer, path)).ready)
              await checkRead(viewer, subCalls)
            })
          }
        }
        const time = median(builds[0]?.samples.get(plan, measure) ?? [])
        medians.push(time)
        cells.push(`${Math.round(time)} ms, ${Math.round(statSync(path).size / 1e6)} MB`)
      }
      rows.push([name, ...cells, ((medians[1] ?? NaN) / (medians[0] ?? NaN)).toFixed(1)])
    }
  } finally {
    rmSync(folder, { recursive: true })
  }
  return markdown(['Format', ...SIZES.map(sizeName), 'Growth (at most 12)'], rows)
}
