// The built command's `--compare` and `--fail-over`, and the package's `compare`.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { test } from 'node:test'
import { LogWriter } from '../../bench/log-writer.js'
import { BASE, OTHER } from '../../e2e/support/pair.js'
import { parentLog, writeFolder } from '../../e2e/support/sessions.js'
import { programTurn } from '../../e2e/support/story.js'
import { compare } from '../dist/index.js'

const command = resolve(JSON.parse(readFileSync('package.json', 'utf8')).bin.sublane)
const unfinished = log => log.slice(0, log.lastIndexOf('{"type":"turn/end"'))

function setUp(context, files = {}) {
  const folder = writeFolder(context, { base: BASE, other: OTHER, ...files })
  const options = env => ({
    cwd: folder,
    env: { LANG: 'en_US.UTF-8', HOME: folder, ...env },
    encoding: 'utf8',
    timeout: 60_000,
  })
  return {
    folder,
    options,
    run: (line, env) => spawnSync(process.execPath, [command, ...line.split(' ')], options(env)),
  }
}

test('it prints a comparison as text, in Chinese, and as the data of compare', async context => {
  const { run } = setUp(context)
  const { status, stdout, stderr } = run('other --compare base')
  assert.deepEqual([status, stderr], [0, ''])
  assert.match(stdout, /1\.6s +4\.8s +3\.2s slower \(\+197%\) {2}Time\n/)
  assert.match(stdout, /added +\+ lint {2}target: sources {2}\[first divergence\]/)
  assert.match(run('other --compare base', { LANG: 'zh_CN.UTF-8' }).stdout, /慢 3s +bash/)
  const data = await compare(BASE, OTHER)
  assert.deepEqual(JSON.parse(run('other --compare base --json').stdout), data)
  assert.deepEqual(data.time.difference, { value: 3205, bound: 'exact' })
  assert.deepEqual(data.differences, [{ kind: 'prompt', base: 'Mend the build', other: 'Mend the build, and lint' }])
  await assert.rejects(compare(BASE, 'no log'), /other: No log could be read/)
})

test('a limit passes or fails only where the figures decide it', context => {
  const { run } = setUp(context, {
    'cut-base': unfinished(BASE),
    'cut-other': unfinished(OTHER),
    empty: BASE.split('\n')[0],
    parent: parentLog(),
    damaged: BASE.replace('\n', '\n{broken\n'),
  })
  const cases = [
    ['other --compare base --fail-over time=20%', 3, /time=20%: over the limit: 1,625 ms → 4,830 ms \(\+197\.23%\)/],
    ['other --compare base --fail-over time=200%', 0, /within the limit/],
    ['base --compare base --fail-over time=0% --fail-over failures=0%', 0, /failures=0%: within/],
    ['other --compare base --fail-over failures=900%', 3, /over the limit: 0 → 1/],
    ['base --compare other --fail-over cost=10%', 1, /unknown for both sides/],
    ['other --compare base --fail-over cost=10% --fail-over time=1%', 3, /unknown.*over the limit/s],
    ['cut-other --compare base --fail-over time=20%', 3, /→ ≥4,830 ms/],
    ['cut-base --compare other --fail-over time=20%', 1, /bounds leave it open/],
    ['other --compare cut-base --fail-over time=20%', 1, /bounds leave it open/],
    ['base --compare cut-other --fail-over time=20%', 0, /within the limit/],
    ['damaged --compare base --fail-over failures=0%', 1, /bounds leave it open: 0 → ≥0/],
    ['empty --compare base --fail-over failures=0%', 1, /unknown for the other side/],
    ['parent --compare parent --fail-over time=0%', 1, /a subagent's log is missing/],
    ['other --compare absent', 1, /absent: There is no such file/],
    ['other --fail-over time=20%', 2, /needs --compare/],
    ['other --compare base --fail-over time=20', 2, /not "time=20"/],
    ['other --compare base --fail-over speed=20%', 2, /not "speed=20%"/],
    ['other --compare --json', 2, /needs the path of a log/],
    ['--compare base', 2, /needs a log/],
    ['other --compare base --json --markdown', 2, /does not go with --json/],
    ['other --summary --export svg', 2, /does not go with --export/],
  ]
  for (const [line, expected, message] of cases) {
    const { status, stderr } = run(line)
    assert.equal(status, expected, `${line}: ${stderr}`)
    assert.match(stderr, message, line)
  }
})

test("colour follows NO_COLOR, and a log's escape codes and markup stay text", context => {
  const odd = programTurn(new LogWriter(), 'Go \u001b[2J', call => call('a|b\u001b[2J', '`<img>`', 10)).take()
  const { run } = setUp(context, { odd })
  const coloured = run('odd --compare base', { FORCE_COLOR: '1' }).stdout
  assert.deepEqual(
    ['\u001b[32m', '\u001b[2J'].map(code => coloured.includes(code)),
    [true, false],
  )
  assert.ok(!run('odd --compare base', { FORCE_COLOR: '1', NO_COLOR: '1' }).stdout.includes('\u001b'))
  assert.match(run('odd --compare base --markdown').stdout, /\+ `a\\\|b.\[2J` `` target: `<img>` ``/)
})

test('the CI example in the manual fails a slower run, and passes one that is not', context => {
  const [, script] = /## Comparing, and checking in CI.*?```sh\n(.*?)```/s.exec(
    readFileSync('docs/command-line.md', 'utf8'),
  )
  const counted = log => log.replace('"text":"Done."}]}', '$&,"usage":{"inputTokens":120,"outputTokens":2}')
  for (const [log, expected, row] of [
    [OTHER, 3, /\| `Time` \| 1\.6s \| 4\.8s \|/],
    [BASE, 0, /\| `Time` \| 1\.6s \| 1\.6s \| same \|/],
  ]) {
    const { folder, options } = setUp(context, { 'baseline.jsonl': counted(BASE), 'run.jsonl': counted(log) })
    const env = { NODE: process.execPath, COMMAND: command, GITHUB_STEP_SUMMARY: 'summary.md' }
    const { status, stderr } = spawnSync(
      '/bin/sh',
      ['-c', script.replace(/^npm install .*\nsublane/, '"$NODE" "$COMMAND"')],
      options(env),
    )
    assert.equal(status, expected, stderr)
    assert.match(readFileSync(join(folder, 'summary.md'), 'utf8'), row)
  }
})
