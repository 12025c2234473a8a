// The command on the agents' SQLite stores. OpenCode's were made by the real programs; OpenClaw's follows its schema.

import assert from 'node:assert/strict'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { after, test } from 'node:test'
import { zstdCompressSync } from 'node:zlib'
import { launch, openTab } from '../../../e2e/support/browser.js'
import { ask, folder, run, start, write } from '../command-host.js'

const browser = await launch()
after(() => browser.close())

const FIXTURES = 'tests/agents/databases'
const SECRET = 'sk-planted-0123456789'
const json = (parameters, variables = {}) => JSON.parse(run(['--json', ...parameters], variables).stdout)

/** A copy in write-ahead mode, which stays open as it would in the agent. */
function live(t, version, name) {
  const path = write(name, readFileSync(`${FIXTURES}/opencode${version}/opencode.db`))
  const database = new DatabaseSync(path)
  database.exec('PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0')
  t.after(() => database.close())
  return { path, database }
}

for (const version of [1, 2]) {
  test(`OpenCode ${version}'s database gives the same reports as its exports`, t => {
    const { path } = live(t, version, `same-${version}/opencode.db`)
    const exports = `${FIXTURES}/opencode${version}/exports`
    const names = readdirSync(exports)
    assert.equal(names.length, 2)
    for (const name of names)
      assert.deepEqual(json([`${path}/${name.replace('.json', '')}`]), json([`${exports}/${name}`]), name)
    const whole = json([path])
    assert.deepEqual(whole, json([exports]))
    assert.equal(whole.children.length, 1)
  })

  test(`a secret in OpenCode ${version}'s credentials is in no output, answer or cache`, async t => {
    const home = join(folder, `secret-${version}`)
    const { path, database } = live(t, version, `secret-${version}/.local/share/opencode/opencode.db`)
    write(`secret-${version}/.local/share/opencode/auth.json`, JSON.stringify({ [SECRET]: SECRET }))
    database
      .prepare("INSERT INTO credential (id, label, value, time_created, time_updated) VALUES ('c', ?, ?, 1, 1)")
      .run(SECRET, SECRET)
    database.prepare("INSERT INTO account VALUES ('a', 'a', 'a', ?, ?, 1, 1, 1)").run(SECRET, SECRET)
    database.prepare("INSERT INTO control_account VALUES ('a', 'a', ?, ?, 1, 1, 1, 1)").run(SECRET, SECRET)
    assert.ok(readFileSync(`${path}-wal`).includes(SECRET))

    const [session] = json([], { HOME: home })
    assert.equal(session.agent, 'OpenCode')
    const commands = [
      ['--json', '--all'],
      ['--search', 'planted'],
      ['--summary', session.path],
      ['--export', 'snapshot', session.path],
    ]
    const seen = commands
      .map(parameters => run(parameters, { HOME: home }))
      .flatMap(({ stdout, stderr }) => [stdout, stderr])
    const [, , , searchErrors] = seen
    assert.match(searchErrors, /No match in 1 sessions/)

    const { root, printed } = await start(t, ['--no-open'], { HOME: home })
    const logs = await ask(root, 'logs/0')
    assert.match(logs.body, /^\{"info":\{"id":"ses_/)
    const addresses = [
      'sessions',
      'sessions/search?q=planted&until=99',
      'logs/0/relatives',
      'logs/0/facts',
      'logs/0/0',
      'logs/1',
    ]
    for (const address of addresses) seen.push((await ask(root, address)).body)
    const cache = join(home, '.cache/sublane/sessions')
    const cached = readdirSync(cache).map(name => readFileSync(join(cache, name), 'latin1'))
    assert.ok(cached.length > 0)
    for (const text of [...seen, ...cached, logs.body, printed.stdout, printed.stderr])
      assert.ok(!text.includes(SECRET) && !text.includes('SQLite format'))
  })
}

test('a page follows a session while the agent writes it, and the database is left as it was', async t => {
  const { path, database } = live(t, 2, 'followed/opencode.db')
  const before = statSync(path).mtimeMs
  const { root } = await start(t, ['--no-open', path])
  const { page, problems } = await openTab(browser, root.origin)
  t.after(() => page.close())
  await page.goto(root.href)
  await page.getByText('Turn 1').first().waitFor()

  const { id } = database.prepare('SELECT id FROM session_v2 WHERE parent_id IS NULL').get()
  const now = Date.now()
  const prompt = text => JSON.stringify({ time: { created: now }, text })
  database
    .prepare("INSERT INTO session_message VALUES ('msg_late', ?, 'user', 9999, ?, ?, ?)")
    .run(id, now, now, prompt('Written late'))
  await page.getByText('Written late').first().waitFor()
  database
    .prepare("UPDATE session_message SET data = ?, time_updated = ? WHERE id = 'msg_late'")
    .run(prompt('Changed here'), now + 1)
  await page.getByText('Changed here').first().waitFor()
  assert.match(run(['--search', 'Changed here', path]).stdout, new RegExp(id))
  assert.deepEqual([problems, statSync(path).mtimeMs], [[], before])
})

test("a reply's rows in session_part are its content", t => {
  const { path, database } = live(t, 2, 'parts/opencode.db')
  const { id, session_id } = database
    .prepare("SELECT * FROM session_message WHERE type = 'assistant' ORDER BY time_created DESC")
    .get()
  const insert = database.prepare(
    "INSERT INTO session_part (message_id, session_id, ordinal, type, time_created, time_updated, data) VALUES (?, ?, ?, 'text', 1, 1, ?)",
  )
  insert.run(id, session_id, 1, JSON.stringify({ type: 'text', text: 'Second part' }))
  insert.run(id, session_id, 0, JSON.stringify({ type: 'text', text: 'First part' }))
  assert.deepEqual(
    json([`${path}/${session_id}`])
      .rows.slice(-2)
      .map(row => row.text),
    ['First part', 'Second part'],
  )
})

test("OpenClaw's database is found in its home, with each session's title and its packed entries", () => {
  const file = 'tests/cases/openclaw/different-errors-in-json.jsonl'
  const entries = readFileSync(file, 'utf8').trim().split('\n')
  const database = new DatabaseSync(write('claw/agents/main/agent/openclaw-agent.sqlite', ''))
  database.exec(`
    CREATE TABLE session_nodes (session_key TEXT PRIMARY KEY, label TEXT, display_name TEXT);
    CREATE TABLE session_windows (session_id TEXT PRIMARY KEY, session_key TEXT, display_name TEXT);
    CREATE TABLE transcript_events (session_id TEXT, seq INTEGER, event_json TEXT, created_at INTEGER, event_zstd BLOB, PRIMARY KEY (session_id, seq));
    INSERT INTO session_nodes VALUES ('agent:main:main', 'Morning news', NULL);
    INSERT INTO session_windows VALUES ('one', 'agent:main:main', NULL)`)
  const insert = database.prepare("INSERT INTO transcript_events VALUES ('one', ?, ?, 1789376401000, ?)")
  entries.forEach((entry, seq) =>
    seq % 2 === 0 ? insert.run(seq, entry, null) : insert.run(seq, null, zstdCompressSync(entry)),
  )
  database.close()
  const [session, ...others] = json([], { OPENCLAW_STATE_DIR: join(folder, 'claw') })
  assert.deepEqual([session.agent, session.title, others], ['OpenClaw', 'Morning news', []])
  assert.deepEqual(json([session.path]).rows, json([file]).rows)
  assert.deepEqual(session.summary, json([file]).summary)
})

test('a database that cannot be read is named once, and the other sessions are listed', t => {
  write('mixed/.claude/projects/shop/run.jsonl', readFileSync('fuzz/seeds/claude/run.jsonl'))
  const path = write('mixed/.local/share/opencode/opencode.db', readFileSync(`${FIXTURES}/opencode2/opencode.db`))
  const assertSkipped = (cause, variables = {}) => {
    const { stdout, stderr, status } = run(['--json'], { HOME: join(folder, 'mixed'), OPENCODE_DB: path, ...variables })
    assert.deepEqual(
      [status, JSON.parse(stdout).map(entry => entry.agent), stderr.trim().split('\n').length],
      [0, ['Claude Code'], 1],
      stderr,
    )
    assert.match(stderr, new RegExp(`Skipped ${path}: .*${cause}`))
  }
  assertSkipped('needs Node 22', { NODE_OPTIONS: '--no-experimental-sqlite' })

  const database = new DatabaseSync(path)
  t.after(() => database.close())
  database.exec('BEGIN EXCLUSIVE')
  assertSkipped('locked')
  database.exec('ALTER TABLE session_message RENAME COLUMN data TO body; COMMIT')
  assertSkipped('not as Sublane knows them')
  database.exec('ALTER TABLE session_v2 RENAME TO session_v3')
  assertSkipped('no sessions in tables')
})

test('a wrong id is refused, an export never replaces the database, and one under the name of a log is not served', async t => {
  const { path } = live(t, 1, 'refused/opencode.db')
  assert.match(run(['--summary', `${path}/ses_none`]).stderr, /no session of this id/)
  assert.match(run(['--export', 'snapshot', '--output', path, path]).stderr, /This is the log itself/)

  write('disguised/store.jsonl', readFileSync(path))
  write('disguised/journal.jsonl', Buffer.from(`377f0682${'00'.repeat(60)}`, 'hex'))
  write('disguised/run.jsonl', readFileSync('fuzz/seeds/claude/run.jsonl'))
  write('disguised/other.jsonl', readFileSync('tests/cases/pi/question-waits-on-a-person.jsonl'))
  const { root } = await start(t, ['--no-open', join(folder, 'disguised')])
  const answers = await Promise.all([0, 1, 2, 3].map(number => ask(root, `logs/${number}`)))
  assert.deepEqual(answers.map(({ status }) => status).sort(), [200, 200, 404, 404])
})
