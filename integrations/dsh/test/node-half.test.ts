import assert from 'node:assert/strict'
import * as files from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { setImmediate, setTimeout } from 'node:timers/promises'
import { apply } from '../src/node/index.js'
import { TIMINGS } from '../src/node/records.js'
import { timeCall } from '../src/node/stopwatch.js'
import { MAX_UNSAVED, Store } from '../src/node/store.js'

async function temporaryFolder(t) {
  const folder = await files.mkdtemp(join(tmpdir(), 'sublane-'))
  t.after(() => files.rm(folder, { recursive: true }))
  return folder
}

/** Starts the plugin in a stand-in for dsh. */
function start(home, overrides = {}) {
  const plugin = {}
  const services = {
    dshHomePath: (...segments) => join(home, ...segments),
    connection: { rpc: { handle: (_channel, answer) => (plugin.ask = request => answer('timings', request)) } },
    ...overrides,
  }
  const context = {
    get: name => services[name],
    inject: (_names, use) => use(context),
    on: (event, listener) => event === 'tools/execute' && (plugin.execute = listener),
    effect: begin => (plugin.stop = begin()),
  }
  apply(context)
  return plugin
}

const call = (callId, id = 'session') => Object.freeze({ callId, agent: Object.freeze({ id }) })
const everything = { sessionId: 'session', cursor: 0 }
const timing = callId => ({ callId, start: 1, end: 2.5 })
const warningsOf = t => {
  const { mock } = t.mock.method(console, 'warn', () => {})
  return () => mock.calls.map(call => call.arguments[0])
}

test('a call starts at once, and its own promise, result or failure goes back to dsh', async t => {
  const plugin = start(await temporaryFolder(t))
  const result = Promise.resolve({})
  const failure = Promise.reject(new Error('refused'))
  assert.equal(
    plugin.execute(call('good'), () => result),
    result,
  )
  assert.equal(
    plugin.execute(call('bad'), () => failure),
    failure,
  )
  assert.throws(() => plugin.execute(call('thrown'), () => assert.fail('at once')), /at once/)
  await assert.rejects(failure, /refused/)
  assert.deepEqual(
    (await plugin.ask(everything)).value.records.map(timing => timing.callId),
    ['good', 'bad'],
  )
})

test('times lie within stamps of the log, belong to one session, and survive a restart', async t => {
  const home = await temporaryFolder(t)
  const plugin = start(home)
  const before = Date.now()
  let inside
  await plugin.execute(call('a'), async () => (inside = await setTimeout(20).then(Date.now)))
  const after = Date.now()
  await plugin.execute(call('b', '../../other'), async () => {})
  await plugin.execute({ callId: 'of no session' }, async () => {})
  await plugin.stop()
  const [found, ...others] = (await start(home).ask(everything)).value.records
  assert.deepEqual([found.callId, others], ['a', []])
  assert.ok(before <= found.start && inside - 2 <= found.end && found.end <= after + 2)
  const written = await files.readdir(home, { recursive: true })
  assert.deepEqual(written.sort(), [
    'sublane',
    'sublane/timings',
    'sublane/timings/..%2F..%2Fother.jsonl',
    'sublane/timings/session.jsonl',
  ])
})

test('a time follows the clock of the log when the machine sleeps', async t => {
  let now = 1000
  let span
  t.mock.method(Date, 'now', () => now)
  await timeCall(
    async () => (now = 61_000),
    found => (span = found),
    assert.ifError,
  )
  assert.deepEqual(span, { start: 1000, end: 61_000 })
})

test('a folder that cannot be made costs no call, and is told once', async t => {
  const home = await temporaryFolder(t)
  const warnings = warningsOf(t)
  await files.writeFile(join(home, 'sublane'), 'in the way')
  const plugin = start(home)
  for (const id of ['a', 'b']) {
    assert.equal(await plugin.execute(call(id), async () => id), id)
    await plugin.stop()
  }
  assert.equal(warnings().length, 1)
  assert.match(warnings()[0], /could not be saved in .*timings: ENOTDIR/)
  assert.match((await plugin.ask(everything)).error.message, /ENOTDIR/)
})

test('a call of an unknown shape still runs, even if the warning fails too', async t => {
  const { mock } = t.mock.method(console, 'warn', () => assert.fail('no console'))
  assert.equal(await start(await temporaryFolder(t)).execute(null, async () => 'done'), 'done')
  await setImmediate()
  assert.equal(mock.callCount(), 1)
})

test('another dsh still starts, and is told the version that the plugin is made for', async t => {
  const warnings = warningsOf(t)
  assert.equal(start('', { dshHomePath: undefined }).execute, undefined)
  start(await temporaryFolder(t), { connection: {} })
  assert.deepEqual(warnings(), [
    'sublane: sublane-dsh is made for dsh 0.1.0-rc.8, and 0.1.2 or later. This dsh has no dshHomePath.call.',
    'sublane: sublane-dsh is made for dsh 0.1.0-rc.8, and 0.1.2 or later. This dsh has no connection.rpc.',
  ])
})

test('a full disk is told to the tab, and saving goes on once there is room', async t => {
  let isFull = true
  const appendFile = (...input) => (isFull ? Promise.reject(new Error('ENOSPC')) : files.appendFile(...input))
  const store = new Store(await temporaryFolder(t), TIMINGS, () => {}, { ...files, appendFile })
  store.add('session', timing('lost'))
  await store.saved()
  isFull = false
  store.add('session', timing('kept'))
  const page = await store.read(everything)
  assert.deepEqual(page.records, [timing('kept')])
  assert.match(page.problem, /ENOSPC/)
})

test('a disk that hangs holds one operation and a bounded number of times, which come back in pages', async t => {
  const warnings = []
  let operations = 0
  let release
  const stuck = new Promise(resolve => (release = resolve))
  const store = new Store(await temporaryFolder(t), TIMINGS, warning => warnings.push(warning), {
    ...files,
    mkdir: () => (operations++, stuck),
  })
  store.add('session', timing('first'))
  await setImmediate()
  for (let index = 0; index < MAX_UNSAVED + 10; index++) store.add('session', timing(`${index}`))
  await setImmediate()
  assert.equal(operations, 1)
  assert.match(warnings.join(), /does not keep up/)
  release()
  const pages = [await store.read(everything)]
  while (pages.at(-1).hasMore) pages.push(await store.read({ ...everything, cursor: pages.at(-1).cursor }))
  assert.ok(pages.length > 1)
  assert.equal(pages.flatMap(page => page.records).length, MAX_UNSAVED + 1)
})

test('a line that a crash cut short is counted, and costs no other', async t => {
  const folder = await temporaryFolder(t)
  await files.writeFile(join(folder, 'session.jsonl'), `${JSON.stringify(timing('before'))}\n{"callId":"cu`)
  const store = new Store(folder, TIMINGS, assert.fail)
  store.add('session', timing('after'))
  const page = await store.read(everything)
  assert.deepEqual(page.records, [timing('before'), timing('after')])
  assert.match(page.problem, /Damaged lines in .*session.jsonl: 1$/)
})

test('a bad request is refused by the name of its field', async t => {
  const plugin = start(await temporaryFolder(t))
  assert.match((await plugin.ask(null)).error.message, /^sessionId/)
  assert.match((await plugin.ask({ ...everything, cursor: -1 })).error.message, /^cursor/)
})
