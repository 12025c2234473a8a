// `--profile`, `--by`, and the options that narrow them.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { LOG_START, LogWriter } from '../../bench/log-writer.js'
import { cachedRun, HOME_MADE_PRICES } from '../../e2e/support/cached-run.js'
import { GITHUB_TOKEN, SECRET_MARKER } from '../../e2e/support/secrets.js'
import { manySessions, withHeader } from '../../e2e/support/sessions.js'
import { environment, inFolder } from './command-host.js'

const DAY_MS = 86_400_000
const dayAfterStart = days => new Date(LOG_START + days * DAY_MS).toISOString().slice(0, 10)

function oneCall(call, milliseconds, { start = LOG_START, cwd = '/work/shop', id = 'one' } = {}) {
  const log = new LogWriter().wait(start - LOG_START).startTurn('Go')
  log.startStep().reply('', [call]).wait(milliseconds).result(call, 'ok')
  return withHeader(log.endStep().endTurn().take(), { id, cwd, createdAt: start })
}

const MAKE = { id: 'call', name: 'bash', arguments: { command: 'make' } }

test('--profile prints the top of a tree with its findings, as text, Markdown or JSON', context => {
  const { run } = inFolder(context, { log: cachedRun(), 'prices.json': HOME_MADE_PRICES })
  const printed = more => run(`log --prices prices.json --profile cost${more}`).stdout
  assert.match(printed(''), /~\$0\.64 +55% +\S*part-1\.txt/)
  assert.match(printed(''), /missed the cache for 50,500 tokens/)
  assert.match(printed(' --markdown'), /- `\S*part-1\.txt`: .*0\.64/)
  const tree = JSON.parse(printed(' --json'))
  assert.deepEqual([tree.value.toFixed(4), tree.children.map(child => child.kind)], ['1.1595', ['tools', 'setup']])
  assert.deepEqual(JSON.parse(run('log --prices prices.json --json').stdout).profile.cost, tree)
})

test('the profile of a folder has what recurs, and is the same from the cache', context => {
  const { run } = inFolder(context, manySessions(6))
  const first = run('. --profile time').stdout
  assert.match(first, /“npm install” ran 6 times in 6 sessions, and took 2\.1s/)
  assert.equal(run('. --profile time').stdout, first)
})

test('--since, --until and --project narrow the profile, the table and the list', context => {
  const { run } = inFolder(context, manySessions(6))
  const narrowing = `--since ${dayAfterStart(2)} --until ${dayAfterStart(5)} --project shop --json`
  const json = options => JSON.parse(run(`. ${options}${narrowing}`).stdout)
  assert.deepEqual(
    json('').map(entry => entry.title),
    ['Task 4', 'Task 2'],
  )
  assert.equal(json('--profile time ').value, 800)
  const days = json('--by day ').map(({ day, wallMs }) => [day, wallMs])
  assert.deepEqual(days, [
    [dayAfterStart(2), 500],
    [dayAfterStart(4), 300],
  ])
  assert.match(run('. --by day --project nowhere').stderr, /No session has work that fits/)
})

test('work across midnight is split by the local day, whichever zone filled the cache', context => {
  // In Auckland this is an hour before a midnight. Its clocks then go forward, at 2.
  const start = Date.parse('2026-09-26T11:00:00Z')
  const { folder, run } = inFolder(context, {
    'a.jsonl': oneCall(MAKE, 4 * 3_600_000, { start }),
    'b.jsonl': oneCall(MAKE, 3_600_000, { start, id: 'two' }),
  })
  const hoursByDay = TZ => {
    const { stdout } = run('. --by day --json', { env: { ...environment, HOME: folder, TZ } })
    return JSON.parse(stdout).map(({ day, wallMs }) => [day, wallMs / 3_600_000])
  }
  assert.deepEqual(hoursByDay('UTC'), [['2026-09-26', 5]])
  assert.deepEqual(hoursByDay('Pacific/Auckland'), [
    ['2026-09-26', 2],
    ['2026-09-27', 3],
  ])
})

test("in CSV, a log's text is no formula and an unknown figure is empty", context => {
  const { run } = inFolder(context, { log: oneCall(MAKE, 1000, { cwd: '/work/=1+1' }) })
  assert.match(run('log --by project --csv').stdout.split('\n')[1], /^'=1\+1,1,1000,false,.*,,(true|false)$/)
})

test('a profile is masked, of one log or of many', context => {
  const call = { id: 'call', name: 'subagent', arguments: { description: `Use ${GITHUB_TOKEN}` } }
  const { run } = inFolder(context, {
    'a.jsonl': oneCall(call, 9000),
    'b.jsonl': oneCall(call, 9000, { id: 'two', start: LOG_START + DAY_MS }),
  })
  for (const options of ['a.jsonl --profile time', '. --profile time', '. --profile time --json']) {
    assert.ok(!run(options).stdout.includes(SECRET_MARKER), options)
    assert.ok(run(`${options} --keep-secrets`).stdout.includes(SECRET_MARKER), options)
  }
})

test('a wrong date, key or measure is refused by name', context => {
  const { run } = inFolder(context, manySessions(2))
  for (const [options, message] of [
    ['--by day --since 2026-02-30', /--since takes a date .*"2026-02-30"/],
    ['--by day --since 2026-03-02 --until 2026-03-01', /--since 2026-03-02 is after --until/],
    ['--by day,week', /"week"/],
    ['--profile money', /"money"/],
    ['--profile time --csv', /--csv/],
  ]) {
    const { status, stdout, stderr } = run(`. ${options}`)
    assert.deepEqual([status, stdout], [2, ''], options)
    assert.match(stderr, message)
  }
})
