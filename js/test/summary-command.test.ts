// Tests `--summary` of the built command.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { after, test } from 'node:test'
import { stripVTControlCharacters } from 'node:util'
import { LogWriter } from '../../bench/log-writer.js'
import { programTurn, story } from '../../e2e/support/story.js'

const command = resolve(JSON.parse(readFileSync('package.json', 'utf8')).bin.sublane)
const folder = mkdtempSync(join(tmpdir(), 'sublane-summary-'))
after(() => rmSync(folder, { recursive: true }))

function run(log: string, flags: string[] = [], variables: Record<string, string> = {}) {
  const path = join(folder, 'log.jsonl')
  writeFileSync(path, log)
  const env = { PATH: process.env.PATH, HOME: folder, LANG: 'en_US.UTF-8', TZ: 'UTC', ...variables }
  return spawnSync(process.execPath, [command, path, '--summary', ...flags], { env, encoding: 'utf8', timeout: 60_000 })
}

function summary(...given: Parameters<typeof run>): string {
  const { status, stdout, stderr } = run(...given)
  assert.deepEqual([status, stderr], [0, ''])
  return stdout
}

const failing = (errors: string[]): string =>
  programTurn(new LogWriter(), 'Try it', call => {
    for (const [place, error] of errors.entries()) call('probe', `part ${place}`, 10, error, true)
  }).take()

test('--summary prints figures, findings, and failures with their first lines', () => {
  const text = summary(story())
  assert.match(text, /^Survey the project\n/)
  assert.match(text, /^Calls +10$/m)
  assert.match(text, /^Findings\n(- .*\n)*- #11 bash .*9s/m)
  assert.match(text, /^2 failures\n- #5 read .*\n {2}No such file\n- #12 write .*\n {2}Not allowed\n/m)
})

test('--summary stays within 40 lines, and counts the failures that it leaves out', () => {
  const text = summary(failing(Array.from({ length: 200 }, (_, place) => `Error ${place}\nand more`)))
  assert.ok(text.trimEnd().split('\n').length <= 40, text)
  assert.match(text, /^200 failures\nLeft out: 193 earlier failures\.$/m)
  assert.match(text, /^ {2}Error 199$/m)
})

test('--markdown gives a digest, which never has colour', () => {
  const text = summary(story(), ['--markdown'], { FORCE_COLOR: '1' })
  assert.match(text, /^## Survey the project\n/)
  assert.match(text, /^- `#5 read [^`]*`: `No such file`$/m)
  assert.ok(!text.includes('\u001b'))
})

test('colour follows NO_COLOR, and escape codes in a log stay text', () => {
  const log = failing(['Bad \u001b[2J\u202enews'])
  const plain = summary(log)
  const coloured = summary(log, [], { FORCE_COLOR: '1' })
  assert.ok(coloured.includes('\u001b[31m  Bad ␛[2J⟨U+202E⟩news\u001b[0m\n'), coloured)
  assert.equal(stripVTControlCharacters(coloured), plain)
  assert.equal(summary(log, [], { FORCE_COLOR: '1', NO_COLOR: '1' }), plain)
})

test('the summary is in the language and the time zone of its reader', () => {
  const minute = (TZ: string) =>
    Date.parse(`${/\d{4}-\d\d-\d\d \d\d:\d\d/.exec(summary(story(), [], { TZ }))?.[0].replace(' ', 'T')}Z`)
  assert.equal(minute('Asia/Shanghai') - minute('UTC'), 8 * 3_600_000)
  assert.match(summary(story(), [], { LANG: 'zh_CN.UTF-8' }), /^2 次失败$/m)
})

test('--summary refuses what is no log, by its name', () => {
  const { status, stdout, stderr } = run('Just some words.\n')
  assert.deepEqual([status, stdout], [1, ''])
  assert.match(stderr, /^sublane: .*log\.jsonl: /)
})
