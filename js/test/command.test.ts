// Tests the built command, as a process of its own.

import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { after, test } from 'node:test'
import { gzipSync } from 'node:zlib'
import { generate } from '../../bench/generate.js'
import { LogWriter } from '../../bench/log-writer.js'
import { launch, openTab } from '../../e2e/support/browser.js'
import { threeSubCalls } from '../../e2e/support/logs.js'
import { withHeader } from '../../e2e/support/sessions.js'
import { readShared, withoutShared } from '../../e2e/support/shared.js'
import { busyTurns } from '../../e2e/support/story.js'
import { Table } from '../../e2e/support/table.js'
import { Viewer } from '../../e2e/support/viewer.js'
import { analyze } from '../dist/index.js'
import { ask, command, environment, folder, run, start, until, version, write } from './command-host.js'

const browser = await launch()
after(() => browser.close())

/** One zstd frame that stores its text as it is. */
function frame(content) {
  const blockHeader = Buffer.alloc(3)
  blockHeader.writeUIntLE((Buffer.byteLength(content) << 3) | 1, 0, 3)
  return Buffer.concat([Buffer.from('28b52ffd0038', 'hex'), blockHeader, Buffer.from(content)])
}

const log = threeSubCalls()
const linesOf = content => content.split(/(?<=\n)/)
const packed = content => Buffer.concat(linesOf(content).map(frame))
let sessionCount = 0
/** A session of its own, whatever its text. */
const distinct = content => withHeader(content, { id: `session-${++sessionCount}` })
const titled = (...titles) =>
  distinct(log) + titles.map(title => `${JSON.stringify({ type: 'session/title', data: { title } })}\n`).join('')
const logPath = write('one/session.jsonl', log)
const MARKUP = '<img src=x> & "quotes" \u001b[31m\u009b\u202e\nnext'

write('.dsh/sessions/shop/a/session.jsonl.zstd', packed(titled('Old version')), 9)
write('.dsh/sessions/shop/a/session.v9.jsonl.zstd', packed(titled('Old version')), 9)
write('.dsh/sessions/shop/a/session.v10.jsonl', titled('Unpacked copy'), 9)
write('.dsh/sessions/shop/a/session.v10.jsonl.zstd', packed(titled('First guess', '结账')).subarray(0, -1), 2)
write('.dsh/sessions/shop/b/session.jsonl', titled(MARKUP), 4)
write('.dsh/sessions/blog/c/session.jsonl', distinct(threeSubCalls('Only a prompt')), 3)
write('.dsh/sessions/blog/c/notes.txt', 'not a log')

test('--help and --version answer, in the language of the locale', () => {
  assert.equal(run(['--version']).stdout, `${version}\n`)
  assert.match(run(['-h']).stdout, /^Usage: sublane/)
  assert.match(run(['--help'], { LANG: 'zh_CN.UTF-8' }).stdout, /^用法/)
})

test('--json prints the report of a log, or of the only session in a folder', async () => {
  for (const path of [logPath, dirname(logPath)])
    assert.deepEqual(JSON.parse(run(['--json', path]).stdout), await analyze(log))
})

test('--json lists the highest version of each session, newest first', () => {
  const sessions = join(folder, '.dsh/sessions')
  for (const { stdout } of [
    run(['--json']),
    run(['--json', sessions]),
    run(['--json'], { HOME: dirname(logPath), DSH_HOME: dirname(sessions) }),
  ]) {
    assert.doesNotMatch(stdout, /[\u009b\u202e]/)
    assert.deepEqual(
      JSON.parse(stdout).map(({ title, path, modified }) => [title, path.slice(sessions.length), modified]),
      [
        [MARKUP, '/shop/b/session.jsonl', '2026-03-04T09:30:00.000Z'],
        ['Only a prompt', '/blog/c/session.jsonl', '2026-03-03T09:30:00.000Z'],
        ['First guess', '/shop/a/session.v10.jsonl.zstd', '2026-03-02T09:30:00.000Z'],
      ],
    )
  }
})

test('a title is the last that a log gives, and a log with none is still listed', () => {
  write('titles/a.jsonl.zstd', packed(titled('First guess', '结账')), 6)
  write('titles/b.jsonl.gz', gzipSync(titled('x'.repeat(500))), 5)
  write('titles/c.jsonl', `${titled('Early')}${'\n'.repeat(200_000)}${titled('Late')}`, 4)
  write('titles/d.jsonl.zstd', Buffer.from('28b52ffdffffffffffffffffffffffffffffffffffffff', 'hex'), 3)
  write(
    'titles/e.jsonl',
    '{"type":"session/title","data":{"title":7}}\n{"type":"user/message","data":{"content":[null]}}\n',
    2,
  )
  symlinkSync(logPath, join(folder, 'titles/link.jsonl'))
  const { stdout, stderr } = run(['--json', join(folder, 'titles')])
  assert.deepEqual(
    JSON.parse(stdout).map(({ title }) => title),
    ['结账', `${'x'.repeat(99)}…`, 'Late', null, null],
  )
  assert.match(stderr, /Skipped .*link\.jsonl: It is a link/)
})

test('logs that dsh packed have titles', { skip: withoutShared }, () => {
  for (const name of ['parallel', 'crashed'])
    write(`real/${name}/session.jsonl.zstd`, readShared(`corpus/dsh/recorded/${name}.jsonl.zstd`))
  assert.deepEqual(
    JSON.parse(run(['--json', join(folder, 'real')]).stdout)
      .map(({ title }) => title)
      .sort(),
    ['A very long nap', 'Four naps at once'],
  )
})

test('bad input gets one line that names the cause, and a failing status', () => {
  const picture = write('bad/picture.png', Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'))
  const cases = [
    [[join(folder, 'missing')], 1, /missing: There is no such file/],
    [[dirname(picture)], 1, /bad: There is no log in this folder/],
    [[picture], 1, /picture\.png: .*(picture|image)/i],
    [['--json', write('bad/empty', '')], 1, /empty: .*empty/i],
    [['/dev/null'], 1, /neither a file nor a folder/],
    [['--json'], 1, /nowhere.sessions, .*claude.*: There is no such/],
    [[], 1, /nowhere.sessions, .*claude.*: There is no such folder, or no log in any/],
    [['--jsn'], 2, /no option --jsn/],
    [['--json=yes'], 2, /takes no value/],
    [['--port'], 2, /needs a value/],
    [['--port', '70000'], 2, /not "70000"/],
  ]
  for (const [parameters, expected, message] of cases) {
    const { status, stdout, stderr } = run(['--no-open', ...parameters], { DSH_HOME: join(folder, 'nowhere') })
    assert.deepEqual([status, stdout, linesOf(stderr).length], [expected, '', 1], stderr)
    assert.match(stderr, message)
  }
})

test('a closed pipe is no failure', async () => {
  const large = write('large.jsonl', Buffer.from(await new Blob([...generate({ subCalls: 5000 })]).arrayBuffer()))
  const child = spawn(process.execPath, [command, '--json', large], { env: environment })
  child.stdout.once('data', () => child.stdout.destroy())
  assert.deepEqual(await Promise.all([text(child.stderr), once(child, 'exit')]), ['', [0, null]])
})

test('it opens the browser unless told not to, and goes on if there is none', async t => {
  const opener = join(folder, 'opener')
  const opened = join(folder, 'opened')
  writeFileSync(opener, `#!/bin/sh\necho "$1" >> '${opened}'\n`, { mode: 0o755 })
  const quiet = await start(t, ['--no-open', logPath], { BROWSER: opener })
  const { root } = await start(t, [logPath], { BROWSER: opener })
  await until(() => existsSync(opened) && readFileSync(opened, 'utf8'))
  assert.equal(readFileSync(opened, 'utf8'), `${root}\n`)
  assert.notEqual(quiet.root.pathname, root.pathname)
  const without = await start(t, [logPath], { BROWSER: join(folder, 'missing') })
  await until(() => without.printed.stderr.includes('Open the address yourself'))
  assert.equal((await ask(without.root, 'logs/0')).body, log)
})

test('it serves only the listed logs, and only to its own page', async t => {
  const path = write('guarded/session.jsonl', log)
  const { root } = await start(t, ['--no-open', path])
  assert.match(root.href, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/)
  const cases = [
    [200, 'logs/0', { host: `localhost:${root.port}`, 'sec-fetch-site': 'same-origin' }],
    [200, 'page/', { 'sec-fetch-site': 'cross-site', 'sec-fetch-mode': 'navigate', 'sec-fetch-dest': 'document' }],
    [302, root.pathname.slice(0, -1)],
    [403, '/'],
    [403, '/logs/0'],
    [403, `/${'0'.repeat(32)}/logs/0`],
    [403, 'logs/0', { host: `other.example:${root.port}` }],
    [403, 'logs/0', { host: `localhost.other.example:${root.port}` }],
    [403, 'logs/0', { host: '127.0.0.1' }],
    [403, 'logs/0', { origin: 'http://other.example' }],
    [403, 'logs/0', { 'sec-fetch-site': 'cross-site' }],
    [403, 'logs/0', { 'sec-fetch-site': 'same-site' }],
    [403, 'page/', { 'sec-fetch-site': 'cross-site', 'sec-fetch-mode': 'navigate', 'sec-fetch-dest': 'iframe' }],
    [405, 'logs/0', {}, 'POST'],
    ...['logs/1', 'logs/length', 'logs/%', `logs/${logPath}`, 'logs/../../one/session.jsonl', 'page/../index.js'].map(
      path => [404, path],
    ),
  ]
  for (const [status, ...question] of cases)
    assert.equal((await ask(root, ...question)).status, status, JSON.stringify(question))
  assert.match(
    (await ask(root, 'page/')).headers['content-security-policy'],
    /^default-src 'self'; script-src 'self' 'wasm-unsafe-eval';/,
  )
  assert.match(run(['--no-open', '--port', root.port, path]).stderr, new RegExp(`Port ${root.port}: It is in use`))
  rmSync(path)
  assert.equal((await ask(root, 'logs/0')).status, 404)
  symlinkSync(logPath, path)
  assert.equal((await ask(root, 'logs/0')).status, 404)
})

test('it answers ranges', async t => {
  const { root } = await start(t, ['--no-open', logPath])
  const size = log.length
  const cases = [
    ['bytes=5-', 206, `bytes 5-${size - 1}/${size}`, log.slice(5)],
    ['bytes=2-4', 206, `bytes 2-4/${size}`, log.slice(2, 5)],
    ['bytes=-3', 206, `bytes ${size - 3}-${size - 1}/${size}`, log.slice(-3)],
    [`bytes=${size}-`, 416, `bytes */${size}`, ''],
    ['lines=1-2', 200, undefined, log],
  ]
  for (const [range, ...expected] of cases) {
    const { status, headers, body } = await ask(root, 'logs/0', { range })
    assert.deepEqual([status, headers['content-range'], body], expected)
  }
})

for (const [name, encode] of [
  ['session.jsonl', String],
  ['session.jsonl.zstd', packed],
]) {
  test(`the page follows a growing ${name}`, async t => {
    const lines = linesOf(log)
    const cut = lines.findIndex(line => line.includes('dispatch-start')) + 1
    const path = write(`growing/${name}`, encode(lines.slice(0, cut).join('')))
    const { root } = await start(t, ['--no-open', path])
    const { page, problems } = await openTab(browser, root.origin)
    t.after(() => page.close())
    const viewer = new Viewer(page)
    const subCalls = async () =>
      (await viewer.cells()).filter(cell => cell.kind === 'subtool').map(cell => cell.durationMs)
    await page.goto(root.href)
    await viewer.loaded()
    assert.deepEqual(await subCalls(), [null])
    appendFileSync(path, encode(lines.slice(cut).join('')))
    await viewer.row('Done.').waitFor()
    assert.deepEqual([await subCalls(), problems], [[800, 800, 800], []])
  })
}

test('several sessions are listed as text, in the terminal and in the table', async t => {
  const { root, printed } = await start(t, ['--no-open'])
  const shown = '<img src=x> & "quotes" ␛[31m⟨U+009B⟩⟨U+202E⟩ next'
  assert.deepEqual(printed.stdout.split('\n').slice(0, 3), [
    `2026-03-04 09:30  ${shown}`,
    `  ${root}page/?src=../logs/0&follow=1`,
    '2026-03-03 09:30  Only a prompt',
  ])
  const { page, problems } = await openTab(browser, root.origin, { colorScheme: 'dark' })
  await page.goto(root.href)
  const table = new Table(page)
  await table.filled()
  assert.deepEqual((await table.titles()).sort(), [shown, 'First guess', 'Only a prompt'])
  await page.getByRole('link', { name: 'Only a prompt' }).click()
  await new Viewer(page).row('Only a prompt').first().waitFor()
  assert.deepEqual(problems, [])
})

test('a finished run opens at its top, and an unfinished one at its tail', async t => {
  const log = busyTurns(new LogWriter(), 1, 6)
  const finished = log.take()
  const unfinished = finished + log.startTurn('Still going').take()
  for (const [text, cell] of [
    [finished, 1],
    [unfinished, 139],
  ]) {
    const { root } = await start(t, [write(`opening-${cell}/session.jsonl`, text), '--no-open'])
    const { page } = await openTab(browser, root.origin)
    t.after(() => page.close())
    await page.goto(root.href)
    const viewer = new Viewer(page)
    await viewer.loaded()
    assert.ok(await viewer.isInView(viewer.cell(cell)))
  }
})
