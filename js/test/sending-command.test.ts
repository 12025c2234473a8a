// The built command from a terminal to a colleague: `--last`, pipes, `--row`, masking, and groups of runs.

import assert from 'node:assert/strict'
import { spawn, spawnSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { gzipSync, inflateRawSync } from 'node:zlib'
import { LogWriter } from '../../bench/log-writer.js'
import { endWithTest } from '../../e2e/support/clean-up.js'
import { decodedReport } from '../../e2e/support/exports.js'
import { zip } from '../../e2e/support/packing.js'
import { BASE, runsTaking } from '../../e2e/support/pair.js'
import { logWithSecrets, SECRET_MARKER } from '../../e2e/support/secrets.js'
import { family, withHeader, writeFolder } from '../../e2e/support/sessions.js'
import { programTurn, story } from '../../e2e/support/story.js'
import { compare } from '../dist/index.js'
import { ask, command, environment, inFolder, start, until } from './command-host.js'

test('exports, summaries and comparisons are masked and say so, and the log as data is not', async context => {
  const { run } = inFolder(context, { log: logWithSecrets(), base: BASE })
  const exports = ['snapshot', 'chrome', 'svg', 'html'].map(kind => `--export ${kind}`)
  const comparisons = ['', ' --markdown', ' --json'].map(format => `--compare base${format}`)
  for (const options of [...exports, '--summary', '--markdown', ...comparisons]) {
    const unpacked = ({ stdout }) => (options.endsWith('html') ? decodedReport(stdout) : stdout)
    const masked = run(`log ${options}`)
    assert.ok(!unpacked(masked).includes(SECRET_MARKER), options)
    assert.match(masked.stderr, /^sublane: \S*log: Masked 2 secrets\. --keep-secrets turns masking off\.\n$/, options)
    const kept = run(`log ${options} --keep-secrets`)
    assert.deepEqual([unpacked(kept).includes(SECRET_MARKER), kept.stderr], [true, ''], options)
  }
  for (const options of ['--json', '--row 3']) assert.ok(run(`log ${options}`).stdout.includes(SECRET_MARKER), options)
  const holdsSecret = async options =>
    JSON.stringify(await compare(BASE, logWithSecrets(), options)).includes(SECRET_MARKER)
  assert.deepEqual([await holdsSecret(), await holdsSecret({ keepSecrets: true })], [false, true])
})

test("--last is this project's newest session, or else any project's, and says which", context => {
  const home = writeFolder(context, {})
  const session = (title, day, cwd) => {
    const log = programTurn(new LogWriter().wait(day * 86_400_000), title, call => call('bash', 'test', 1000))
    return [`sessions/${title}/session.jsonl`, withHeader(log.take(), { id: title, cwd: join(home, cwd) })]
  }
  // They are written in another order than they ran in.
  const sessions = [session('shop-new', 2, 'shop/src'), session('shop-old', 1, 'shop'), session('blog', 3, 'shop-blog')]
  const { folder, run } = inFolder(context, Object.fromEntries(sessions))
  for (const name of ['shop/.git', 'shop/docs', 'empty']) mkdirSync(join(home, name), { recursive: true })
  const runIn = (cwd, line) =>
    run(line, { cwd: join(home, cwd), env: { ...environment, HOME: home, DSH_HOME: folder } })

  const ofProject = runIn('shop/docs', '--last --summary')
  assert.match(ofProject.stdout, /^shop-new\n/)
  assert.match(ofProject.stderr, /The last session of this project: \S+shop-new.session\.jsonl \(dsh, 2026-/)
  const ofAny = runIn('empty', '--last --json')
  assert.equal(JSON.parse(ofAny.stdout).rows[0].text, 'blog')
  assert.match(ofAny.stderr, /This project has no session\. The last of any project: \S+blog/)
  const old = join(folder, 'sessions/shop-old')
  assert.match(runIn('shop', `--last --compare ${old}`).stdout, /Base +shop-old\n +Other +shop-new/)
  assert.match(runIn('shop', `${old} --compare --last`).stdout, /Base +shop-new\n +Other +shop-old/)
  assert.match(runIn('shop', '--last --row 1').stdout, /shop-new/)

  const several = run('sessions --summary')
  assert.equal(several.status, 1)
  assert.match(several.stderr, /3 sessions here.*--last for the newest, which is \S+blog/)
  assert.match(run('sessions --last --summary').stdout, /^blog\n/)
})

test('--last is the newest session in an archive, wherever it stands in it', async context => {
  const session = (title, day) => {
    const log = programTurn(new LogWriter().wait(day * 86_400_000), title, call => call('bash', 'test', 1000))
    return [`${title}/session.jsonl`, withHeader(log.take(), { id: title })]
  }
  for (const newest of ['a', 'b', 'c']) {
    const sessions = ['a', 'b', 'c'].map(title => session(title, title === newest ? 2 : 1))
    const { folder, run } = inFolder(context, { 'runs/all.zip': zip(Object.fromEntries(sessions)) })
    const { stdout, stderr } = run('runs --last --summary')
    assert.equal(stdout.split('\n')[0], newest)
    assert.match(stderr, new RegExp(`all\\.zip/${newest}/session\\.jsonl`))
    const { root } = await start(context, [join(folder, 'runs'), '--last', '--no-open'])
    const served = await fetch(new URL('logs/0', root))
    assert.equal(String(inflateRawSync(await served.arrayBuffer())), session(newest, 2)[1])
  }
})

test('standard input and pipes are read as the file is', async context => {
  const { run, options } = inFolder(context, { log: story() })
  const expected = run('log --json').stdout
  assert.equal(run('- --json', { input: story() }).stdout, expected)
  assert.equal(run('- --json', { input: gzipSync(story()) }).stdout, expected)
  const inShell = line => spawnSync('bash', ['-c', `"${process.execPath}" "${command}" ${line}`], options)
  assert.equal(inShell('<(sleep 0.2; cat log) --json').stdout, expected)
  assert.match(inShell('<(cat log) --compare - < log').stdout, /Both runs made the same calls/)
  const empty = run('- --summary', { input: '' })
  assert.deepEqual([empty.status, /empty/.test(empty.stderr)], [1, true], empty.stderr)

  const server = spawn(process.execPath, [command, '-', '--no-open'], options)
  endWithTest(context, server)
  let printed = ''
  server.stdout.on('data', piece => (printed += piece))
  server.stdin.end(story())
  await until(() => printed.includes('Ctrl+C'))
  assert.equal((await ask(new URL(/is at (\S+)/.exec(printed)[1]), 'logs/0')).body, story())
})

test('several paths are listed, searched and summed up, each with its subagents', context => {
  const parent = Object.entries(family()).map(([name, log]) => [`parent/${name}`, log])
  const { run } = inFolder(context, {
    ...Object.fromEntries(parent),
    'a.jsonl': story(),
    ...runsTaking('runs', [1, 2]),
  })
  const list = JSON.parse(run('a.jsonl parent/session.jsonl runs --json').stdout)
  assert.deepEqual(list.map(entry => entry.title).sort(), [
    'Review the project',
    'Survey the project',
    'runs 0',
    'runs 1',
  ])
  assert.equal(list.find(entry => entry.title === 'Review the project').summary.family.missingLogs, 0)
  assert.match(run('a.jsonl runs --search zeppelin').stdout, /zeppelin/)
  const summaries = run('a.jsonl missing runs/0.jsonl --summary')
  assert.match(summaries.stdout, /^Survey the project\n.*\n\nruns 0\n/s)
  assert.deepEqual([summaries.status, summaries.stderr], [1, 'sublane: missing: There is no such file or folder.\n'])
  assert.match(run('a.jsonl runs --export svg').stderr, /There are 3 sessions here/)
})

test('--row prints one row with its children, and cuts a huge payload', context => {
  const output = `\u001b[2Jfirst\n${'middle\n'.repeat(10_000)}last`
  const huge = programTurn(new LogWriter(), 'Huge', call => call('bash', 'make', 1500, output)).take()
  const parent = Object.entries(family()).map(([name, log]) => [`parent/${name}`, log])
  const { run } = inFolder(context, { log: story(), huge, ...Object.fromEntries(parent) })
  assert.match(
    run('log --row 5').stdout,
    /^#5 read .*\nTime: 20ms\nStart: .*Error: No such file\n\nArguments\n\{"target":"missing"\}\n\nResult\nNo such file\n$/s,
  )
  assert.match(
    run('log --row 2 --markdown').stdout,
    /\*\*Beneath it\*\*\n\n- `#3 .*- `#5 read .*` · 20ms · `No such file`/s,
  )
  const program = JSON.parse(run('log --row 2 --json').stdout)
  assert.deepEqual([program.index, program.name, program.result, program.leftOut], [2, 'run_code', 'ok', {}])
  assert.deepEqual(
    program.children.map(child => child.index),
    [3, 4, 5, 6],
  )
  assert.equal(program.endMs - program.startMs, program.durationMs)
  assert.match(run('parent --row 2.1').stdout, /Task for child-of-tests/)

  const cut = run('huge --row 3').stdout
  assert.ok(cut.length < 22_000 && !cut.includes('\u001b'))
  assert.match(cut, /first\n.*characters left out.*last\n\n.*Add --all/s)
  assert.equal(JSON.parse(run('huge --row 3 --json --all').stdout).result, output)
  assert.match(run('log --row 99').stderr, /There is no row 99\. The session has 14\./)
  assert.deepEqual([run('log --row 99').status, run('log --row x').status], [1, 2])
})

test('folders are compared as groups, and a limit fails only beyond noise', context => {
  const { run } = inFolder(context, {
    ...runsTaking('base', [31, 32, 33, 50]),
    ...runsTaking('slow', [60, 62, 64, 118]),
    ...runsTaking('noisy', [20, 45, 46, 47]),
    ...runsTaking('few', [60, 61]),
  })
  for (const [other, status, words] of [
    ['slow', 3, /over the limit, and beyond noise/],
    ['base', 0, /within the limit/],
    ['noisy', 1, /over the limit, but within noise/],
    ['few', 3, /too few runs to show noise/],
    ['slow/0.jsonl', 3, /too few runs to show noise/],
  ]) {
    const result = run(`${other} --compare base --fail-over time=20%`)
    assert.equal(result.status, status, other)
    assert.match(result.stderr, words)
  }
  assert.match(
    run('slow --compare base').stdout,
    /Time .*slower \(\+92%\), beyond noise\n +Base +median +33s .*●.* 31\.5s to 50\.5s/,
  )
  const { time, runs } = JSON.parse(run('slow --compare base --json').stdout)
  assert.deepEqual(
    [time.noise, time.difference.value, time.values.other.length, runs.base.length],
    ['beyond', 30_500, 4, 4],
  )
  assert.match(run('slow/0.jsonl --compare base/0.jsonl').stdout, /One pair cannot show noise/)
})
