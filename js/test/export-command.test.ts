// The built command's `--export`, also as the way to see a trace's exact stamps.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { linkSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { test } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import { ROOT_CONTEXT, SpanStatusCode, trace } from '@opentelemetry/api'
import { JsonTraceSerializer } from '@opentelemetry/otlp-transformer'
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base'
import { launch } from '../../e2e/support/browser.js'
import { decodedReport, markedLog, MARKER, openReport } from '../../e2e/support/exports.js'
import { writeFolder } from '../../e2e/support/sessions.js'
import { analyze } from '../dist/index.js'

const command = resolve(JSON.parse(readFileSync('package.json', 'utf8')).bin.sublane)
const log = markedLog()

/** A folder of files, and the command run in it. */
function setUp(context, files = {}) {
  const folder = writeFolder(context, { 'log.jsonl': log, ...files })
  const run = line =>
    spawnSync(process.execPath, [command, ...line.split(' ')], {
      cwd: folder,
      env: { LANG: 'en_US.UTF-8' },
      encoding: 'utf8',
      timeout: 60_000,
    })
  const printed = line => {
    const { status, stdout, stderr } = run(line)
    assert.deepEqual([status, stderr], [0, ''])
    return stdout
  }
  return { folder, run, printed }
}

test('it prints a Chrome trace, a snapshot and the picture of a run or a turn', async context => {
  const { printed } = setUp(context, { 'log.jsonl.gz': gzipSync(log) })
  assert.equal(
    JSON.parse(printed('log.jsonl.gz --export chrome')).traceEvents.find(event => event.name === 'read').dur,
    300_000,
  )
  assert.deepEqual(await analyze(printed('log.jsonl --export snapshot')), await analyze(log))
  const tools = svg => ['read', 'grep', 'bash'].filter(name => svg.includes(`${name}</tspan>`))
  assert.deepEqual(tools(printed('log.jsonl --export svg')), ['read', 'grep', 'bash'])
  assert.deepEqual(tools(printed('log.jsonl --export svg --turn 2')), ['bash'])
})

test('it writes a report that opens from disk, with or without payloads', async context => {
  const { folder, printed } = setUp(context)
  const browser = await launch()
  try {
    for (const option of ['', ' --without-payloads']) {
      assert.equal(printed(`log.jsonl --export html --output report.html${option}`), '')
      const path = join(folder, 'report.html')
      assert.equal(decodedReport(readFileSync(path, 'utf8')).includes(MARKER), !option)
      const { report, check } = await openReport(context, browser, path)
      assert.deepEqual(await report.numbers(), [1, 2, 3, 4, 5, 6, 7, 8, 9])
      check()
    }
  } finally {
    await browser.close()
  }
})

test('it never overwrites the log, by any name', context => {
  const { folder, run } = setUp(context, { 'only/session.jsonl': log })
  symlinkSync('log.jsonl', join(folder, 'soft'))
  linkSync(join(folder, 'log.jsonl'), join(folder, 'hard'))
  for (const [path, output] of [
    ['log.jsonl', './log.jsonl'],
    ['log.jsonl', 'soft'],
    ['log.jsonl', 'hard'],
    ['only', 'only/session.jsonl'],
  ]) {
    const { status, stderr } = run(`${path} --export svg --output ${output}`)
    assert.deepEqual([status, stderr], [1, `sublane: ${output}: This is the log itself. Name another file.\n`])
    assert.equal(readFileSync(join(folder, output), 'utf8'), log)
  }
})

test('a refusal names its cause, and writes nothing', context => {
  const { folder, run } = setUp(context, { 'notes.jsonl': 'not a log' })
  const cases = [
    ['log.jsonl --export pdf', 2, /not "pdf"/],
    ['log.jsonl --export snapshot --without-payloads --output out', 2, /--without-payloads needs --export html/],
    ['log.jsonl --without-payloads', 2, /--without-payloads needs --export html/],
    ['log.jsonl --export html --output --without-payloads', 2, /--output needs a file name/],
    ['log.jsonl --export chrome --turn 1', 2, /--turn needs --export svg/],
    ['log.jsonl --export svg --turn last', 2, /not "last"/],
    ['log.jsonl --all', 2, /--all needs --json/],
    ['log.jsonl --output out', 2, /--output needs --export/],
    ['log.jsonl --export svg --json', 2, /does not go with --json/],
    ['--export svg', 2, /needs a log/],
    ['. --export svg', 1, /There are 2 sessions here/],
    ['log.jsonl --export svg --turn 3 --output out', 1, /log.jsonl: There is no turn 3/],
    ['notes.jsonl --export svg --output out', 1, /notes.jsonl: No log could be read/],
    ['log.jsonl --export svg --output absent/out', 1, /absent\/out: There is no such file/],
  ]
  for (const [line, expected, message] of cases) {
    const { status, stdout, stderr } = run(line)
    assert.deepEqual([status, stdout], [expected, ''], line)
    assert.match(stderr, message)
  }
  assert.deepEqual(readdirSync(folder).sort(), ['log.jsonl', 'notes.jsonl'])
})

test('a damaged log is exported, and its warnings are counted', context => {
  const { status, stdout, stderr } = setUp(context, { 'log.jsonl': log.replace('\n', '\n{broken\n') }).run(
    'log.jsonl --export svg',
  )
  assert.equal(status, 0)
  assert.match(stderr, /log.jsonl: Warnings while reading: 1\./)
  assert.match(stdout, /bash<\/tspan>/)
})

/** Node counts a timer from the start of the event loop's turn, so a plain one can end early. */
async function sleep(milliseconds) {
  const end = performance.now() + milliseconds
  while (performance.now() < end) await setTimeout(end - performance.now())
}

/** An agent that sleeps, traced by the OpenTelemetry SDK on the real clock. */
async function tracedAgent() {
  const exporter = new InMemorySpanExporter()
  const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).getTracer('test')
  async function within(parent, operation, name, attributes, work) {
    const options = { attributes: { 'gen_ai.operation.name': operation, ...attributes } }
    const span = tracer.startSpan(
      `${operation} ${name}`,
      options,
      parent ? trace.setSpan(ROOT_CONTEXT, parent) : ROOT_CONTEXT,
    )
    await work(span)
    span.end()
  }
  const tool = (parent, name, work) => within(parent, 'execute_tool', name, { 'gen_ai.tool.name': name }, work)
  await within(undefined, 'invoke_agent', 'planner', {}, async agent => {
    await within(agent, 'chat', 'model', { 'gen_ai.usage.input_tokens': 120, 'gen_ai.usage.output_tokens': 7 }, () =>
      sleep(20),
    )
    await tool(agent, 'program', program =>
      Promise.all([
        tool(program, 'fetch', fetch => tool(fetch, 'parse', () => sleep(30))),
        sleep(10).then(() =>
          tool(program, 'store', store => sleep(60).then(() => store.setStatus({ code: SpanStatusCode.ERROR }))),
        ),
      ]),
    )
  })
  return exporter.getFinishedSpans()
}

test('a trace from the OpenTelemetry SDK reads back with its nesting and its exact stamps', async context => {
  const spans = await tracedAgent()
  const { printed } = setUp(context, { 'trace.json': JsonTraceSerializer.serializeRequest(spans) })
  const { nodes } = JSON.parse(printed('trace.json --export snapshot'))
  const nanoseconds = ([seconds, rest]) => String(BigInt(seconds) * 1_000_000_000n + BigInt(rest))
  const sleeps = { planner: 90, model: 20, program: 70, fetch: 30, parse: 30, store: 60 }
  assert.equal(spans.length, 6)
  for (const span of spans) {
    const name = span.name.split(' ')[1]
    const node = nodes.find(
      node => node.name === name || node.label === span.name || node.kind === { model: 'request' }[name],
    )
    assert.deepEqual(
      [node.timing, node.start, node.end],
      ['measured', nanoseconds(span.startTime), nanoseconds(span.endTime)],
      name,
    )
    assert.ok(Number(BigInt(node.end) - BigInt(node.start)) >= sleeps[name] * 1e6, name)
  }
  // The SDK rounds a start down to the millisecond, so the root need not be the last to end.
  const ends = spans.map(span => nanoseconds(span.endTime)).sort()
  assert.equal(nodes.find(node => node.kind === 'turn').end, ends.at(-1))
  const calls = nodes
    .filter(node => node.kind === 'call')
    .map(node => [node.name, nodes[node.parent].name, node.failed])
  assert.deepEqual(calls, [
    ['program', undefined, undefined],
    ['fetch', 'program', undefined],
    ['parse', 'fetch', undefined],
    ['store', 'program', true],
  ])
  const { summary, warnings } = JSON.parse(printed('trace.json --json'))
  assert.deepEqual([summary.tokens.input, summary.tokens.output, warnings], [120, 7, []])
})
