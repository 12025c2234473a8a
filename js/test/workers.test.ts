// The command's workers: they change no result, and they keep large and growing logs from the server's own thread.

import assert from 'node:assert/strict'
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { test } from 'node:test'
import { LogWriter } from '../../bench/log-writer.js'
import { zip } from '../../e2e/support/packing.js'
import { childLog, family, manySessions, withHeader } from '../../e2e/support/sessions.js'
import { ask, inFolder, start, until } from './command-host.js'

/** Loaded into each thread. It notes what happens, and kills or holds up a worker that opens a file so named. */
const SPY = `
const fs = require('node:fs')
const { isMainThread } = require('node:worker_threads')
const { openSync, readSync } = fs
const note = text => fs.appendFileSync(process.env.HOME + '/notes.txt', text + '\\n')
let path = ''
process.on('worker', worker => { note('started'); worker.on('exit', () => note('ended')) })
if (!isMainThread && fs.existsSync(process.env.HOME + '/cannot-start')) throw new Error('No memory')
fs.openSync = (opened, ...rest) => {
  if (!opened.endsWith('notes.txt')) path = opened
  if (!isMainThread && opened.includes('fatal')) process.exit(1)
  return openSync(opened, ...rest)
}
fs.readSync = (file, piece, start, length, offset) => {
  const bytes = readSync(file, piece, start, length, offset)
  if (path.includes('watched')) note('read ' + bytes)
  while (offset > 4e6 && fs.existsSync(process.env.HOME + '/hold'));
  return bytes
}`

function stage(context, files) {
  const home = inFolder(context, { ...files, 'spy.cjs': SPY, 'notes.txt': '' })
  const variables = { HOME: home.folder, NODE_OPTIONS: `--require ${join(home.folder, 'spy.cjs')}` }
  const run = (line, workers) =>
    home.run(line, { env: { ...home.options.env, ...variables, SUBLANE_WORKERS: workers } })
  let takenCount = 0
  // The file is never emptied, since a thread may be adding to it.
  const takeNotes = () => {
    const wholeLines = readFileSync(join(home.folder, 'notes.txt'), 'utf8').split('\n').slice(0, -1)
    const notes = wholeLines.slice(takenCount)
    takenCount = wholeLines.length
    return notes
  }
  return { folder: home.folder, variables, run, takeNotes }
}

const count = (notes, text) => notes.filter(note => note === text).length
const bytesRead = notes => notes.reduce((sum, note) => sum + Number(/^read (\d+)/.exec(note)?.[1] ?? 0), 0)

/** Each turn has 110 tokens, and a result of 100 KB. */
function turns(log, number) {
  for (let turn = 0; turn < number; turn++) {
    const call = { id: `call-${turn}`, name: 'bash', arguments: { command: 'make' } }
    log.startTurn('Build it')
    log.startStep().reply('', [call], { inputTokens: 100, cacheReadTokens: 0, outputTokens: 10 })
    log.wait(100).result(call, 'x'.repeat(100_000)).endStep()
    log.endTurn()
  }
  return log.take()
}

/** The served rows' figures, by the id of each session. */
async function servedRows(root) {
  const { sessions } = JSON.parse((await ask(root, 'sessions?after=0')).body)
  return Object.fromEntries(sessions.map(({ overview }) => [overview.session_id, overview]))
}

test('the output is the same, byte for byte, with no worker, with one and with four', context => {
  const files = { ...manySessions(200), 'export.zip': zip(family()), 'torn.jsonl': '{"type":"sess' }
  const { run, takeNotes } = stage(context, files)
  const folders = `. ${resolve('tests/cases')} ${resolve('tests/agents/recordings')}`
  const lines = ['--json', '--json --all', '--profile cost --json', '--by day,model --csv', '--search npm']
  for (const line of lines) {
    const [none, one, four] = ['0', '1', '4'].map(workers => {
      const { status, stdout, stderr } = run(`${folders} --no-cache ${line}`, workers)
      return { printed: { status, stdout, stderr }, started: count(takeNotes(), 'started') }
    })
    assert.ok(none.printed.stdout.length > 1000, `${line}: ${none.printed.stderr}`)
    assert.deepEqual(one.printed, none.printed, line)
    assert.deepEqual(four.printed, none.printed, line)
    assert.deepEqual([none.started, one.started > 0, four.started >= 4], [0, true, true], line)
  }
})

test('a small job starts no worker, and a wrong count of them is refused', context => {
  const { run, takeNotes } = stage(context, manySessions(20))
  assert.equal(JSON.parse(run('. --json').stdout).length, 20)
  assert.equal(count(takeNotes(), 'started'), 0)
  assert.match(run('. --json --no-cache', 'many').stderr, /SUBLANE_WORKERS takes a number/)
})

test('a worker that dies costs only its file, which is named, and is read the next time', context => {
  const { '7/session.jsonl': seventh, ...others } = manySessions(20)
  const { run } = stage(context, { ...others, 'fatal/session.jsonl': seventh })
  const entries = JSON.parse(run('. --json', '2').stdout)
  const lost = entries.filter(entry => entry.summary === null)
  assert.equal(entries.length, 20)
  assert.deepEqual(
    lost.map(({ path, error }) => [path.split('/').at(-2), error]),
    [['fatal', 'The worker that was reading it stopped.']],
  )
  assert.match(run('. --by day', '2').stderr, /fatal\/session\.jsonl: The worker that was reading it stopped/)
  assert.ok(JSON.parse(run('. --json', '0').stdout).every(entry => entry.summary))
})

test('where no worker can start, the main thread reads everything', context => {
  const { run } = stage(context, { ...manySessions(20), 'cannot-start': '' })
  const { stdout, stderr } = run('. --json --no-cache', '2')
  assert.deepEqual([stdout, stderr], [run('. --json --no-cache', '0').stdout, ''])
})

test('the server answers while a large file is read, and the workers end afterwards', async context => {
  const large = withHeader(turns(new LogWriter(), 120), { id: 'large' })
  const { folder, variables, takeNotes } = stage(context, { 'large.jsonl': large, ...manySessions(2), hold: '' })
  const { root } = await start(context, [folder, '--no-open'], variables)
  const notes = []
  const hasNote = text => {
    notes.push(...takeNotes())
    return notes.includes(text)
  }
  await until(() => hasNote('started'))
  assert.deepEqual(Object.keys(await servedRows(root)).sort(), ['session-1', 'session-2'])
  rmSync(join(folder, 'hold'))
  await until(async () => 'large' in (await servedRows(root)))
  await until(() => hasNote('ended'))
})

test('a growing log costs what was added, and its row is that of reading it whole', async context => {
  const log = new LogWriter()
  const first = withHeader(turns(log, 30), { id: 'growing' })
  const killedChild = withHeader(childLog('killed', 'Help', 100), { parentSession: 'growing' }).slice(0, -20)
  const files = { 'watched.jsonl': first, 'child.jsonl': killedChild, ...manySessions(2) }
  const { folder, variables, takeNotes } = stage(context, files)
  const path = join(folder, 'watched.jsonl')
  const { root } = await start(context, [folder, '--no-open'], variables)
  let lastRow
  // A request starts a scan, so none is sent just before the file is changed.
  const rowAfter = async change => {
    const before = JSON.stringify(lastRow)
    takeNotes()
    change()
    await until(async () => {
      lastRow = (await servedRows(root)).growing
      return JSON.stringify(lastRow) !== before
    })
    return { row: lastRow, bytes: bytesRead(takeNotes()) }
  }
  const freshRow = async (options = ['--no-cache']) => {
    const fresh = await start(context, [folder, '--no-open', ...options], { HOME: folder })
    await until(async () => 'growing' in (await servedRows(fresh.root)))
    return (await servedRows(fresh.root)).growing
  }
  await until(async () => JSON.parse((await ask(root, 'sessions?after=0')).body).progress.unread === 0)
  lastRow = (await servedRows(root)).growing
  await rowAfter(() => appendFileSync(path, turns(log, 1)))

  const grown = await rowAfter(() => appendFileSync(path, turns(log, 1)))
  assert.ok(grown.bytes > 100_000 && grown.bytes < first.length / 4, `${grown.bytes} bytes were read`)
  assert.deepEqual(grown.row, await freshRow())

  await rowAfter(() => {
    const edited = readFileSync(path, 'utf8').split('"outputTokens":10')
    writeFileSync(
      path,
      `${edited.slice(0, 15).join('"outputTokens":10')}"outputTokens":99${edited.slice(15).join('"outputTokens":10')}`,
    )
    appendFileSync(path, turns(log, 1))
  })
  assert.deepEqual(await freshRow([]), await freshRow(), 'a change in the middle was saved to the cache')

  const torn = await rowAfter(() => appendFileSync(path, turns(log, 1).slice(0, 50_000)))
  assert.deepEqual(torn.row, await freshRow())

  const rewritten = await rowAfter(() =>
    writeFileSync(path, withHeader(turns(new LogWriter().wait(7), 40), { id: 'growing' })),
  )
  assert.deepEqual(rewritten.row, await freshRow())
})
