// Two recorded runs of Claude Code, which differ by one slower command.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { COMMAND } from './check/report.js'

const recording = (name: string) => fileURLToPath(new URL(`recordings/claude-code-recorded/${name}`, import.meta.url))

test('the slower command is marked, and no call is unclear', context => {
  const HOME = mkdtempSync(join(tmpdir(), 'sublane-comparison-'))
  context.after(() => rmSync(HOME, { recursive: true }))
  const parameters = [COMMAND, recording('slow-tests'), '--compare', recording('quick-tests')]
  const printed = (...more) =>
    execFileSync(process.execPath, [...parameters, ...more], { env: { HOME }, encoding: 'utf8' })
  const { calls } = JSON.parse(printed('--json'))
  assert.deepEqual(
    calls.map(call => call.time.difference.bound),
    ['exact', 'exact', 'exact'],
  )
  const text = printed()
  assert.deepEqual(text.match(/work \w+(?=.*\[large change\])/g), ['work tests'])
  assert.doesNotMatch(text, /unclear/)
})
