// `sublane record`, with small programs in place of agents. tests/agents runs the real ones.

import assert from 'node:assert/strict'
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { LOG_START } from '../../bench/log-writer.js'
import { endWithTest } from '../../e2e/support/clean-up.js'
import { threeSubCalls } from '../../e2e/support/logs.js'
import { withHeader, writeFolder } from '../../e2e/support/sessions.js'
import { command, environment, inFolder, until } from './command-host.js'

const SESSION = '11111111-2222-3333-4444-555555555555'

/** What each program can use. `span` takes milliseconds from the start of the log. */
const PRELUDE = `#!/usr/bin/env node
const fs = require('node:fs')
const nanoseconds = ms => BigInt(${LOG_START} + ms) * 1000000n + ''
const span = (name, start, end, attributes) => ({
  traceId: 'a'.repeat(32), spanId: String(start + 1).padStart(16, '0'), name,
  startTimeUnixNano: nanoseconds(start), endTimeUnixNano: nanoseconds(end),
  attributes: Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } })),
})
const tool = (name, start, end) => span(name, start, end, { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': name })
const request = (...spans) => JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] }, null, 1)
const settings = process.argv[2] === '--settings' ? JSON.parse(fs.readFileSync(process.argv[3])) : { env: process.env }
const address = settings.env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT
const post = async (body, headers = {}, to = address) => (await fetch(to, { method: 'POST', body, headers })).status
const stay = () => { console.log(process.pid); setTimeout(() => {}, 20000) }
`

/** A call whose two lines are 3 s apart. */
const CLAUDE_LOG = [
  [0, 'user', 'Build it'],
  [1000, 'assistant', [{ type: 'tool_use', id: 'call', name: 'Bash', input: { command: 'make' } }]],
  [4000, 'user', [{ type: 'tool_result', tool_use_id: 'call', content: 'ok' }]],
]
  .map(([ms, role, content]) => {
    const timestamp = new Date(LOG_START + ms).toISOString()
    return JSON.stringify({ type: role, uuid: `u${ms}`, sessionId: SESSION, timestamp, message: { role, content } })
  })
  .join('\n')

const LOG_PATH = `.claude/projects/shop/${SESSION}.jsonl`

const CLAUDE = `
fs.mkdirSync('.claude/projects/shop', { recursive: true })
fs.writeFileSync('${LOG_PATH}', ${JSON.stringify(CLAUDE_LOG)})
const ids = { 'session.id': '${SESSION}', tool_use_id: 'call', 'user.email': 'planted@example.com', user_prompt: 'planted words' }
await post(request(
  span('claude_code.tool.blocked_on_user', 1100, 3100, { ...ids, source: 'user_temporary' }),
  span('claude_code.tool.execution', 3200, 3505, ids),
  span('claude_code.tool.execution', 9000, 9100, { 'session.id': 'planted@example.com', tool_use_id: 'planted words' }),
), { authorization: 'Bearer planted-header' })
`

function stage(context, name, body, files = {}) {
  const home = inFolder(context, { ...files, [name]: `${PRELUDE}\n;(async () => {${body}})()` })
  chmodSync(join(home.folder, name), 0o755)
  const words = (own = [], more = []) => [command, 'record', '--no-open', ...own, '--', `./${name}`, ...more]
  const saved = kind => {
    const folder = join(home.folder, '.local/state/sublane', kind)
    return existsSync(folder) ? readdirSync(folder).map(file => join(folder, file)) : []
  }
  const record = ({ own, more, variables, input } = {}) =>
    spawnSync(process.execPath, words(own, more), {
      ...home.options,
      input,
      env: { ...home.options.env, ...variables },
    })
  /** Resolves once the program has printed its id. Detached, the recorder has no terminal. */
  const begin = async () => {
    const recorder = spawn(process.execPath, words(), { ...home.options, detached: true })
    const [[printed], [said]] = await Promise.all([once(recorder.stdout, 'data'), once(recorder.stderr, 'data')])
    endWithTest(context, recorder, () => spawnSync('kill', ['-KILL', '--', `-${recorder.pid}`]))
    return { recorder, pid: Number(printed), said: String(said) }
  }
  const calls = path => JSON.parse(home.run(`${path} --json`).stdout).rows.filter(row => row.timing)
  return { ...home, saved, record, begin, calls }
}

const timesOf = calls => calls.map(({ durationMs, atMost }) => [durationMs, atMost])

test('the command keeps its parameters, input, output and status, and our words are on standard error', context => {
  const { record } = stage(
    context,
    'echo',
    `console.log(process.argv.slice(2).join('|'), fs.readFileSync(0, 'utf8')); process.exit(7)`,
  )
  const { status, stdout, stderr } = record({ more: ['--help', 'a b', '--'], input: 'typed' })
  assert.deepEqual([status, stdout], [7, '--help|a b|-- typed\n'])
  assert.match(stderr, /No times arrived. They were asked for with OTEL_EXPORTER_OTLP_TRACES_ENDPOINT/)
})

test('a command that is not there, or is not given, is refused by name', context => {
  const { run } = inFolder(context, {})
  const missing = run('record --no-open -- no-such-agent')
  assert.deepEqual([missing.status, /no-such-agent: There is no such file/.test(missing.stderr)], [127, true])
  for (const line of ['record', 'record --', 'record --json -- ls', 'record --output -- ls']) {
    assert.equal(run(line).status, 2, line)
  }
})

test("an agent's times are saved for their owner alone, hold nothing else, and are found by themselves", context => {
  const { record, saved, calls, run } = stage(context, 'claude', CLAUDE)
  assert.match(record().stderr, /Waiting on a person ≥2s/)
  const [file] = saved('times')
  assert.doesNotMatch(readFileSync(file, 'utf8'), /planted/)
  assert.deepEqual([statSync(file).mode & 0o777, statSync(dirname(file)).mode & 0o777], [0o600, 0o700])
  assert.deepEqual(timesOf(calls(LOG_PATH)), [[305, false]])
  assert.equal(JSON.parse(run('--json').stdout)[0].summary.time.person, 2000)
  assert.match(run(`${LOG_PATH} --export chrome`).stdout, /"dur":305000/)
})

test('--output saves the times where they are read beside the log', context => {
  const { record, saved, calls } = stage(context, 'claude', CLAUDE)
  record({ own: ['--output', '.claude/projects/shop/times.jsonl'] })
  assert.deepEqual(saved('times'), [])
  assert.deepEqual(timesOf(calls(LOG_PATH)), [[305, false]])
})

test("the dsh plugin's times are found in dsh's folder", context => {
  const log = withHeader(threeSubCalls(), { id: 'timed' })
  const { run } = inFolder(context, { log })
  const { callId, startMs } = JSON.parse(run('log --row 3 --json').stdout)
  const line = JSON.stringify({ callId, start: startMs + 10, end: startMs + 52 })
  const DSH_HOME = writeFolder(context, { 'sublane/timings/timed.jsonl': `${line}\n` })
  assert.equal(JSON.parse(run('log --row 3 --json', { env: { ...environment, DSH_HOME } }).stdout).durationMs, 42)
})

for (const victim of ['agent', 'recorder']) {
  test(`when the ${victim} is killed, what had arrived is kept and opens`, async context => {
    const { begin, calls } = stage(context, 'claude', `${CLAUDE}; stay()`)
    const { recorder, pid } = await begin()
    process.kill(victim === 'agent' ? pid : recorder.pid, 'SIGKILL')
    assert.deepEqual(await once(recorder, 'exit'), [null, 'SIGKILL'])
    assert.deepEqual(timesOf(calls(LOG_PATH)), [[305, false]])
    if (victim === 'recorder') assert.ok(process.kill(pid, 0), 'the agent goes on')
  })
}

test('a signal reaches the command once, and its own status is kept', async context => {
  const { begin } = stage(
    context,
    'patient',
    `process.once('SIGINT', () => setTimeout(() => process.exit(5), 200)); stay()`,
  )
  const { recorder } = await begin()
  recorder.kill('SIGINT')
  assert.deepEqual(await once(recorder, 'exit'), [5, null])
})

test("any other program's traces are the run, plain or gzipped, and the page follows them", async context => {
  const body = `
    const signalled = new Promise(resolve => process.once('SIGUSR2', resolve))
    stay()
    await signalled
    await post(request(tool('search', 0, 120)))
    await post(require('node:zlib').gzipSync(request(tool('fetch', 200, 500))), { 'content-encoding': 'gzip' })`
  const { begin, saved, calls } = stage(context, 'program', body)
  const { recorder, said } = await begin()
  const [page] = /http:\S+/.exec(said)
  assert.match(await (await fetch(page)).text(), /Waiting for the run/)
  recorder.kill('SIGUSR2')
  await until(async () => (await fetch(page)).url.includes('follow=1'))
  await until(async () => (await (await fetch(`${page}logs/0`)).text()).includes('fetch'))
  assert.deepEqual(timesOf(calls(saved('traces')[0])), [
    [120, false],
    [300, false],
  ])
})

test('once the command has ended, the page is told that the log is finished', async context => {
  const body = `
    await post(request(tool('search', 0, 120)))
    process.once('SIGUSR2', () => process.exit())
    stay()`
  async function isToldInOneRun() {
    const { recorder, said } = await stage(context, 'program', body).begin()
    const [page] = /http:\S+/.exec(said)
    await fetch(page)
    const isFinished = async () => (await fetch(`${page}logs/0`)).headers.has('sublane-finished')
    assert.equal(await isFinished(), false)
    recorder.kill('SIGUSR2')
    return until(isFinished).then(
      () => true,
      () => false,
    )
  }
  // The server closes a moment after the end, and a busy machine can miss that moment.
  assert.ok((await isToldInOneRun()) || (await isToldInOneRun()) || (await isToldInOneRun()))
})

test('a bad request, or a file that cannot be written, costs only the recording and says so', context => {
  const body = `
    const statuses = [
      await post('{"planted'),
      await post('\\n\\u0005damaged', { 'content-type': 'application/x-protobuf' }),
      await post(require('node:zlib').gzipSync(Buffer.alloc(33 << 20)), { 'content-encoding': 'gzip' }),
      await post(Buffer.alloc(33 << 20)),
      await post(request(tool('guess', 0, 1)), {}, new URL('/v1/traces', address)),
      await post(request(tool('search', 0, 120))),
    ]
    console.log(statuses.join())`
  const { record } = stage(context, 'program', body)
  const { status, stdout, stderr } = record({ own: ['--output', '/dev/full'] })
  assert.deepEqual([status, stdout], [0, '400,400,413,413,403,200\n'])
  for (const cause of ['not OTLP JSON', 'not OTLP traces', 'over 32 MiB', 'The disk is full'])
    assert.ok(stderr.includes(cause), stderr)
  assert.doesNotMatch(stderr, /planted/)
})

test("Claude Code keeps the person's settings and their collector of logs, and is told of the traces", context => {
  const { record } = stage(context, 'claude', 'console.log(JSON.stringify([settings, process.argv.slice(4)]))')
  const own = {
    model: 'opus',
    env: { CLAUDE_CODE_ENABLE_TELEMETRY: '1', OTEL_LOGS_EXPORTER: 'otlp', OTEL_TRACES_EXPORTER: 'otlp' },
  }
  const { stdout, stderr } = record({ more: ['-p', '--settings', JSON.stringify(own), 'Go'] })
  const [settings, parameters] = JSON.parse(stdout)
  assert.deepEqual(
    [settings.model, settings.env.OTEL_EXPORTER_OTLP_LOGS_ENDPOINT, parameters],
    ['opus', undefined, ['-p', 'Go']],
  )
  assert.match(stderr, /not to your own collector, which --settings names[^]*Hooks are not timed/)
})

test('Codex with an exporter of its own is started as it was given', context => {
  const body = `console.log(process.argv.slice(2).join(' '))`
  const withConfig = config =>
    stage(context, 'codex', body, { '.codex/config.toml': config }).record({ more: ['exec'] })
  const own = withConfig('[otel.trace_exporter.otlp-grpc]\nendpoint = "http://localhost:4317"\n')
  assert.equal(own.stdout, 'exec\n')
  assert.match(own.stderr, /not recorded. Codex has a trace exporter of yours, in \S*config.toml/)
  assert.match(withConfig('[otel]\ntrace_exporter = "none"\n').stdout, /^-c otel.trace_exporter=\S+ exec\n$/)
})

test("an exporter that is named while Claude Code's telemetry is off gets nothing", context => {
  const { record } = stage(context, 'claude', 'console.log(JSON.stringify(settings.env))')
  const { stdout } = record({ variables: { OTEL_LOGS_EXPORTER: 'otlp', OTEL_METRICS_EXPORTER: 'otlp' } })
  const env = JSON.parse(stdout)
  assert.equal(env.OTEL_METRICS_EXPORTER, 'none')
  assert.match(env.OTEL_EXPORTER_OTLP_LOGS_ENDPOINT, /^http:\/\/127\.0\.0\.1/)
})

test('a command that cannot be started ends the recorder, as it would a shell', context => {
  const { run } = inFolder(context, { file: '' })
  const statuses = ['./missing', './file', './file/beneath'].map(
    program => run(`record --no-open -- ${program}`, { timeout: 20_000, killSignal: 'SIGKILL' }).status,
  )
  assert.deepEqual(statuses, [127, 126, 126])
})

test('a run that sends nothing leaves no earlier output, and shows no other session', context => {
  const { record, folder } = stage(context, 'claude', '', { 'times.jsonl': 'earlier', [LOG_PATH]: CLAUDE_LOG })
  const { stderr } = record({ own: ['--output', 'times.jsonl'] })
  assert.ok(!existsSync(join(folder, 'times.jsonl')))
  assert.doesNotMatch(stderr, /Build it/)
})
