// The command on many sessions: finding, listing and searching them.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { gzipSync } from 'node:zlib'
import { generate } from '../../bench/generate.js'
import { launch, openTab } from '../../e2e/support/browser.js'
import { threeSubCalls } from '../../e2e/support/logs.js'
import { zip } from '../../e2e/support/packing.js'
import { assertRealHistory, family, manySessions, withHeader } from '../../e2e/support/sessions.js'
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
const RESUMED = 'tests/cases/claude/resume-copies-history'

async function servedTable(t, place) {
  const { root, printed } = await start(t, ['--no-open', place])
  const { page, problems } = await openTab(browser, root.origin)
  t.after(() => page.close())
  const table = new Table(page)
  await page.goto(root.href)
  await table.filled()
  return { page, problems, printed, table, viewer: new Viewer(page) }
}

test("the list has an entry for each family of every agent, and --all adds the subagents' logs", async () => {
  const list = json([], CODEX)
  assert.deepEqual(
    list.map(entry => entry.agent),
    ['Codex', 'Claude Code', 'dsh'],
  )
  assert.deepEqual(
    [list[2].title, list[2].project, list[2].summary],
    ['Review the project', '/project', json([list[2].path]).summary],
  )
  assert.deepEqual(list[1].summary, (await analyze(readFileSync(list[1].path))).summary)
  const all = json(['--all'], CODEX)
  assert.deepEqual(
    all.map(entry => entry.parent),
    [undefined, undefined, undefined, list[2].path, list[2].path],
  )
  assert.ok(all.every(entry => entry.title))
})

test('a family with its copies is one session, and --all names each copy', () => {
  const child = 'subagents/child-of-tests/session.jsonl'
  const place = writeAll('copies', {
    ...family(),
    'export.zip': zip(family()),
    'subagents/child-of-tests/child (1).jsonl.gz': gzipSync(family()[child]),
  })
  assert.deepEqual(json([place]), json([writeAll('no-copies', family())]))
  const copies = json(['--all', place]).filter(entry => entry.copyOf)
  assert.deepEqual(copies.map(({ path, copyOf }) => [path, copyOf].map(path => path.slice(place.length + 1))).sort(), [
    ['export.zip/session.jsonl', 'session.jsonl'],
    ['export.zip/subagents/child-of-manual/session.jsonl', 'subagents/child-of-manual/session.jsonl'],
    [`export.zip/${child}`, child],
    ['subagents/child-of-tests/child (1).jsonl.gz', child],
  ])
})

test('a resume inherits from the log beside it: in the list, in its report, and in the page, but not in a comparison', async t => {
  const original = `${RESUMED}/5ee73762-baac-44eb-bfa0-532d7802860b.jsonl`
  const resumed = `${RESUMED}/0199e84d-3337-47b1-89ac-439e6d5e285b.jsonl`
  assert.deepEqual(
    json([RESUMED]).map(entry => entry.summary.tokens.input),
    [700, 700],
  )
  assert.equal(json([resumed]).summary.tokens.input, 700)
  assert.match(run(['--summary', resumed]).stdout, /Inherited work came from .*5ee73762/)
  const { tokens } = json([resumed, '--compare', original])
  assert.deepEqual([tokens.base.value, tokens.other.value], [760, 1500])

  const { root } = await start(t, ['--no-open', resumed])
  const { page: alone } = await openTab(browser, root.origin)
  t.after(() => alone.close())
  await alone.goto(root.href)
  await alone.getByText(/Inherited work came from .*5ee73762/).waitFor()

  const { page, problems, table, viewer } = await servedTable(t, RESUMED)
  assert.equal(await table.total('tokens'), '1,500 tokens')
  for (const tick of await table.rows.getByRole('checkbox').all()) await tick.check()
  await viewer.button('Compare').click()
  const tokensRow = page.getByRole('row', { name: /^Tokens/ })
  await tokensRow.waitFor()
  const compared = await tokensRow.getByRole('cell').allTextContents()
  assert.deepEqual(
    compared
      .slice(0, 2)
      .map(text => Number(text.replace(',', '')))
      .sort((a, b) => a - b),
    [tokens.base.value, tokens.other.value],
  )
  assert.deepEqual(problems, [])
})

test(
  'the real history is nine sessions, in the JSON and in the foot of the table',
  { skip: withoutShared },
  async t => {
    const list = json(['../shared/real/history'])
    const sum = read => list.reduce((total, { summary }) => total + read(summary.family), 0)
    const tokens = ['input', 'cacheRead', 'cacheWrite', 'output'].map(kind => sum(family => family.tokens[kind]))
    assert.deepEqual(
      [list.length, tokens, sum(family => family.cost.usd).toFixed(2)],
      [9, [42_469, 70_757_830, 1_562_603, 393_483], '83.25'],
    )
    const { table } = await servedTable(t, '../shared/real/history')
    await assertRealHistory(table)
  },
)

test('a file in a folder is told by its content', () => {
  const place = writeAll('mixed', {
    'trace.json': seed('otlp'),
    'a.jsonl': threeSubCalls(),
    'other.jsonl': '{"level":"info"}\n',
    'package.json': '{"name":"app"}',
  })
  assert.deepEqual(
    json([place])
      .map(entry => entry.path.slice(place.length))
      .sort(),
    ['/a.jsonl', '/trace.json'],
  )
})

test('a folder of one family is exported as one session', () => {
  const { stdout } = run(['--export', 'snapshot', join(folder, '.dsh/sessions')])
  assert.equal(JSON.parse(stdout).nodes.filter(node => node.kind === 'session').length, 2)
  assert.match(run(['--export', 'snapshot', many]).stderr, /There are 200 sessions here/)
})

test("a real transcript has its agents' calls, by its file or by its folder", { skip: withoutShared }, async () => {
  const place = '../shared/corpus/claude-code/project'
  const transcript = join(
    place,
    readdirSync(place).find(name => name.endsWith('.jsonl')),
  )
  assert.equal(json([transcript]).summary.subCalls, 58)
  assert.equal((await analyze(run(['--export', 'snapshot', place]).stdout)).summary.subCalls, 58)
})

test('the cache gives what a fresh read does, after a change, damage, or other prices', () => {
  const place = writeAll('cached', family())
  const cache = join(folder, 'cache')
  const list = (...more) => json(['--all', place, ...more], { XDG_CACHE_HOME: cache })
  const fresh = list('--no-cache')
  assert.equal(existsSync(cache), false)
  assert.deepEqual([list(), list()], [fresh, fresh])

  const [name] = readdirSync(join(cache, 'sublane/sessions'))
  const file = join(cache, 'sublane/sessions', name)
  writeFileSync(file, readFileSync(file, 'latin1').replaceAll('Review the project', 'Review the poject!'), 'latin1')
  assert.deepEqual(list(), fresh)

  const failure = { type: 'turn/end', data: { turn: 2, reason: { kind: 'error' } } }
  appendFileSync(
    join(place, 'subagents/child-of-tests/session.jsonl'),
    [{ type: 'turn/start', data: { turn: 2 } }, failure].map(event => `${JSON.stringify(event)}\n`).join(''),
  )
  assert.deepEqual(list(), list('--no-cache'))
  assert.equal(list().find(entry => !entry.parent).summary.family.failures, 2)

  const priced = writeAll('priced', {
    'a.jsonl': readFileSync('fuzz/seeds/claude/run.jsonl'),
    'b.jsonl': threeSubCalls(),
  })
  const [
    {
      requests: [{ model }],
    },
    cost,
  ] = [
    json([join(priced, 'a.jsonl')]),
    (...more) => json([priced, ...more]).find(entry => entry.agent !== 'dsh').summary.cost.usd,
  ]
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
  assert.deepEqual(
    json(['--search', 'econnreset', many]).map(({ path, title, index, snippet }) => [path, title, index, snippet]),
    [[path, 'Task 137', 2, 'read ECONNRESET']],
  )
  assert.deepEqual(json(['--search', 'zeppelin', many]), [])
  assert.deepEqual(
    json(['--search', 'Task for child-of-manual']).map(hit => hit.title),
    ['Review the project'],
  )
  assert.ok(!run(['--search', 'red', write('escapes.jsonl', threeSubCalls('\u001b[31mred'))]).stdout.includes('\u001b'))
})

test('the served table finds an error in one of 200, keeps its place, and notices a new session', async t => {
  const { page, problems, table, viewer } = await servedTable(t, many)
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
  assert.deepEqual(
    problems.filter(problem => !problem.includes('404')),
    [],
  )
})

test('a search finds text that is written later, and a growing row keeps the focus', async t => {
  const place = writeAll('growing', manySessions(3))
  const { page, table } = await servedTable(t, place)
  const say = (number, text, day) => {
    const event = { type: 'user/message', time: Date.UTC(2026, 5, day), data: { content: [{ type: 'text', text }] } }
    appendFileSync(join(place, `${number}/session.jsonl`), `${JSON.stringify(event)}\n`)
  }
  await table.link('Task 1').focus()
  say(1, 'More', 1)
  await table.rows.first().filter({ hasText: 'Task 1' }).waitFor()
  await table.link('Task 1').and(page.locator(':focus')).waitFor()

  await page.getByRole('searchbox').fill('zeppelin')
  await page.getByText('No session matches.').waitFor()
  say(2, 'A zeppelin', 2)
  await table.rows.locator('.sl-found a', { hasText: 'A zeppelin' }).waitFor()
})

test('a reload keeps the scroll, and a tick goes with its file', async t => {
  const place = writeAll('scrolled', manySessions(120))
  const { page, table } = await servedTable(t, place)
  await table.scrollTo(60)
  const before = await table.link('Task 55').boundingBox()
  await page.reload()
  await table.link('Task 55').waitFor()
  assert.deepEqual(await table.link('Task 55').boundingBox(), before)

  await page.getByRole('checkbox', { name: 'Compare Task 55' }).check()
  await page.getByRole('button', { name: 'Untick Task 55' }).waitFor()
  rmSync(join(place, '55/session.jsonl'))
  await page.getByRole('button', { name: 'Untick Task 55' }).waitFor({ state: 'detached' })
})

test('a log with no title, or with an error, goes by its own name', async t => {
  const untitled = withHeader(threeSubCalls(), { id: 'untitled' }).split('\n')[0]
  const { page, printed, table, viewer } = await servedTable(
    t,
    writeAll('names', { 'empty.jsonl': untitled, 'broken.jsonl': 'Dear diary' }),
  )
  assert.match(printed.stdout, /names\/broken\.jsonl/)
  await table.link('names/empty.jsonl').click()
  await page.locator('.sl-title-text', { hasText: 'names/empty.jsonl' }).waitFor()
  await viewer.button('← Sessions').click()
  await table.link('names/broken.jsonl').click()
  await page.getByRole('alert').filter({ hasText: 'names/broken.jsonl: ' }).first().waitFor()
})

test('a session in an archive opens with its family, and a dropped archive does not hide the table', async t => {
  const place = writeAll('archived', { 'export.zip': zip(family()), ...manySessions(2) })
  const { page, problems, table, viewer } = await servedTable(t, place)
  await table.link('Review the project').click()
  await viewer.row('Task for child-of-manual').waitFor()

  await viewer.drop(join(place, 'export.zip'))
  await page.waitForURL(url => !url.searchParams.has('src'))
  await viewer.button('← Sessions').click()
  await table.link('Task 2').waitFor()
  assert.deepEqual([await table.total('sessions'), problems], ['3 sessions', []])
})

test("a Codex subagent that began days after its archived parent is in the parent's report", () => {
  const recorded = 'tests/agents/recordings/codex/subagent/2026/12/26'
  const [parent, child] = readdirSync(recorded).sort()
  const place = writeAll('codex', {
    [`archived_sessions/${parent}`]: readFileSync(join(recorded, parent)),
    [`sessions/2026/12/29/${child.replace('12-26', '12-29')}`]: readFileSync(join(recorded, child)),
  })
  const { children, summary } = json([join(place, 'archived_sessions', parent)])
  assert.deepEqual([children.length, summary.family.missingLogs], [1, 0])
  assert.deepEqual(json([], { CODEX_HOME: place }).find(entry => entry.agent === 'Codex').summary, summary)
})

test("a subagent's log that cannot be read is named in the served run, as in its row", async t => {
  const place = writeAll('broken-child', {
    'session.jsonl': threeSubCalls(),
    'subagents/a/session.jsonl': 'Dear diary',
    ...manySessions(1),
  })
  const { page, table } = await servedTable(t, place)
  await table.rows.filter({ hasText: 'damaged' }).locator('[data-column=time]').click()
  await page.locator('.sl-length', { hasText: '≥' }).filter({ visible: true }).waitFor()
})

test('a click with Ctrl on any cell opens another tab', async t => {
  const { page, table } = await servedTable(t, many)
  const opened = page.context().waitForEvent('page')
  await table.rows
    .first()
    .locator('[data-column=time]')
    .click({ modifiers: ['ControlOrMeta'] })
  await (await opened).waitForURL(/src=/)
  assert.ok(await table.table.isVisible())
})

test(
  'a write that fails says why, and leaves the earlier file whole',
  { skip: !existsSync('/dev/full') && 'there is no /dev/full' },
  () => {
    const log = write('large.jsonl', [...generate({ subCalls: 2000, shape: 'many-turns' })].join(''))
    const output = write('out/earlier.json', 'whole')
    const shell = line =>
      spawnSync('bash', ['-c', line, '-', process.execPath, command, log, output], {
        env: environment,
        encoding: 'utf8',
      })
    const full = shell('"$1" "$2" --json "$3" > /dev/full')
    assert.match(`${full.status} ${full.stderr}`, /^1 sublane: stdout: The disk is full/)
    const cut = shell(`trap '' XFSZ; ulimit -f 64; "$1" "$2" "$3" --export snapshot --output "$4"`)
    assert.match(`${cut.status} ${cut.stderr}`, /^1 sublane: .*earlier\.json: EFBIG/)
    assert.deepEqual([readFileSync(output, 'utf8'), readdirSync(join(folder, 'out'))], ['whole', ['earlier.json']])
  },
)

test('a file one byte over the size limit is refused unread', () => {
  const path = write('huge/session.jsonl', '')
  truncateSync(path, 1536 * 2 ** 20 + 1)
  assert.match(run(['--json', path]).stderr, /over the size limit of 1,536 MiB/)
})
