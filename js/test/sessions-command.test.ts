// The command on many sessions: finding, listing and searching them.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { generate } from '../../bench/generate.js'
import { launch, openTab } from '../../e2e/support/browser.js'
import { threeSubCalls } from '../../e2e/support/logs.js'
import { family, manySessions } from '../../e2e/support/sessions.js'
import { withoutShared } from '../../e2e/support/shared.js'
import { Table } from '../../e2e/support/table.js'
import { Viewer } from '../../e2e/support/viewer.js'
import { analyze } from '../dist/index.js'
import { command, environment, folder, run, start, write } from './command-host.js'

const browser = await launch()
after(() => browser.close())

const json = (parameters, variables = {}) => JSON.parse(run(['--json', ...parameters], variables).stdout)
const seed = name => readFileSync(`fuzz/seeds/${name}/${readdirSync(`fuzz/seeds/${name}`).sort()[0]}`)

function writeAll(place, files) {
  for (const [path, content] of Object.entries(files)) write(`${place}/${path}`, content)
  return join(folder, place)
}

writeAll('.dsh/sessions/project', family())
write('.claude/projects/shop/run.jsonl', readFileSync('fuzz/seeds/claude/run.jsonl'), 2)
write('elsewhere/sessions/2026/03/03/rollout.jsonl', seed('codex'), 3)
const CODEX = { CODEX_HOME: join(folder, 'elsewhere') }
const many = writeAll('many', manySessions(200))

test("the list is dsh's alone unless all are asked for, and has an entry for each log", async () => {
  const own = json([], CODEX)
  const parent = own.find(entry => entry.title === 'Review the project')
  assert.deepEqual(own.map(entry => [entry.agent, entry.project, entry.parent]).sort(), [['dsh', '/project', undefined], ...Array(2).fill(['dsh', '/project', parent.path])])
  assert.deepEqual(parent.summary, json([parent.path]).summary)
  const all = json(['--all'], CODEX)
  assert.deepEqual(all.map(entry => entry.agent), ['Codex', 'Claude Code', 'dsh', 'dsh', 'dsh'])
  assert.deepEqual(all[1].summary, (await analyze(readFileSync(all[1].path))).summary)
  assert.ok(all.every(entry => entry.title))
})

test('a file in a folder is told by its content', () => {
  const place = writeAll('mixed', { 'trace.json': seed('otlp'), 'a.jsonl': threeSubCalls(), 'other.jsonl': '{"level":"info"}\n', 'package.json': '{"name":"app"}' })
  assert.deepEqual(json([place]).map(entry => entry.path.slice(place.length)).sort(), ['/a.jsonl', '/trace.json'])
})

test('a folder of one family is exported as one session', () => {
  const { stdout } = run(['--export', 'snapshot', join(folder, '.dsh/sessions')])
  assert.equal(JSON.parse(stdout).nodes.filter(node => node.kind === 'session').length, 2)
  assert.match(run(['--export', 'snapshot', many]).stderr, /There are 200 sessions here/)
})

test("a real transcript has its agents' calls, by its file or by its folder", { skip: withoutShared }, async () => {
  const place = '../shared/corpus/claude-code/project'
  const transcript = join(place, readdirSync(place).find(name => name.endsWith('.jsonl')))
  assert.equal(json([transcript]).summary.subCalls, 58)
  assert.equal((await analyze(run(['--export', 'snapshot', place]).stdout)).summary.subCalls, 58)
})

test('the cache gives what a fresh read does, after a change, damage, or other prices', () => {
  const [place, cache] = [writeAll('cached', family()), join(folder, 'cache')]
  const list = (...more) => json([place, ...more], { XDG_CACHE_HOME: cache })
  const fresh = list('--no-cache')
  assert.equal(existsSync(cache), false)
  assert.deepEqual([list(), list()], [fresh, fresh])

  const [name] = readdirSync(join(cache, 'sublane/sessions'))
  const file = join(cache, 'sublane/sessions', name)
  writeFileSync(file, readFileSync(file, 'utf8').replace('Review the project', 'Review the poject!'))
  assert.deepEqual(list(), fresh)

  const failure = { type: 'turn/end', data: { turn: 2, reason: { kind: 'error' } } }
  appendFileSync(join(place, 'subagents/child-of-tests/session.jsonl'), [{ type: 'turn/start', data: { turn: 2 } }, failure].map(event => `${JSON.stringify(event)}\n`).join(''))
  assert.deepEqual(list(), list('--no-cache'))
  assert.equal(list().find(entry => !entry.parent).summary.family.failures, 2)

  const priced = writeAll('priced', { 'a.jsonl': readFileSync('fuzz/seeds/claude/run.jsonl'), 'b.jsonl': threeSubCalls() })
  const [{ requests: [{ model }] }, cost] = [json([join(priced, 'a.jsonl')]), (...more) => json([priced, ...more]).find(entry => entry.agent !== 'dsh').summary.cost.usd]
  const free = { input_mtok: 0, output_mtok: 0, cache_read_mtok: 0, cache_write_mtok: 0 }
  assert.notEqual(cost(), 0)
  assert.equal(cost('--prices', write('free.json', JSON.stringify({ [model]: free }))), 0)
  const { status, stderr } = run(['--json', priced, '--prices', write('bad.json', '{"m":{"input_mtok":-1}}')])
  assert.match(`${status} ${stderr}`, /^1 sublane: .*bad\.json: .*input_mtok/)
})

test('--search prints the rows that hold a text, and with --json a list', () => {
  const path = join(many, '137/session.jsonl')
  assert.equal(run(['--search', 'econnreset', many]).stdout, `Task 137  ${path}\n  #2 bash  read ECONNRESET\n`)
  assert.ok(run(['--search', 'econnreset', many], { FORCE_COLOR: '1' }).stdout.includes('\u001b[33mECONNRESET'))
  assert.ok(!run(['--search', 'econnreset', many], { FORCE_COLOR: '1', NO_COLOR: '1' }).stdout.includes('\u001b'))
  assert.deepEqual(json(['--search', 'econnreset', many]).map(({ path, title, index, snippet }) => [path, title, index, snippet]), [[path, 'Task 137', 2, 'read ECONNRESET']])
  assert.deepEqual(json(['--search', 'zeppelin', many]), [])
  assert.deepEqual(json(['--search', 'Task for child-of-manual']).map(hit => hit.title), ['Review the project'])
  assert.ok(!run(['--search', 'red', write('escapes.jsonl', threeSubCalls('\u001b[31mred'))]).stdout.includes('\u001b'))
})

test('the served table finds an error in one of 200, keeps its place, and notices a new session', async t => {
  const { root } = await start(t, ['--no-open', many])
  const { page, problems } = await openTab(browser, root.origin)
  t.after(() => page.close())
  const [table, viewer] = [new Table(page), new Viewer(page)]
  await page.goto(root.href)
  await table.filled()
  assert.equal(await table.total('sessions'), '200 sessions')

  await page.getByRole('searchbox').fill('ECONNRESET')
  await table.rows.locator('.sl-found a').click()
  await viewer.selected.filter({ hasText: 'read ECONNRESET' }).waitFor()
  assert.equal(await page.title(), 'Task 137 · Sublane')
  await page.goBack()
  await table.link('Task 137').waitFor()
  await page.getByRole('searchbox').clear()

  const added = write('many/new/session.jsonl', manySessions(201)['201/session.jsonl'])
  await table.link('Task 201').click()
  await viewer.row('Task 201').first().waitFor()
  await page.reload()
  await viewer.button('← Sessions').click()
  await table.link('Task 201').waitFor()
  rmSync(added)
  await table.link('Task 201').waitFor({ state: 'detached' })
  assert.deepEqual(problems.filter(problem => !problem.includes('404')), [])
})

test('a write that fails says why, and leaves the earlier file whole', { skip: !existsSync('/dev/full') && 'there is no /dev/full' }, () => {
  const [log, output] = [write('large.jsonl', [...generate({ subCalls: 2000, shape: 'many-turns' })].join('')), write('out/earlier.json', 'whole')]
  const shell = line => spawnSync('bash', ['-c', line, '-', process.execPath, command, log, output], { env: environment, encoding: 'utf8' })
  const full = shell('"$1" "$2" --json "$3" > /dev/full')
  assert.match(`${full.status} ${full.stderr}`, /^1 sublane: stdout: The disk is full/)
  const cut = shell(`trap '' XFSZ; ulimit -f 64; "$1" "$2" "$3" --export snapshot --output "$4"`)
  assert.match(`${cut.status} ${cut.stderr}`, /^1 sublane: .*earlier\.json: EFBIG/)
  assert.deepEqual([readFileSync(output, 'utf8'), readdirSync(join(folder, 'out'))], ['whole', ['earlier.json']])
})

test('a file one byte over the size limit is refused unread', () => {
  const path = write('huge/session.jsonl', '')
  truncateSync(path, 1536 * 2 ** 20 + 1)
  assert.match(run(['--json', path]).stderr, /over the size limit of 1,536 MiB/)
})
