// Checks the command against each recording: those that are kept here, or those in SUBLANE_RECORDINGS.

import assert from 'node:assert/strict'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { select } from './agents/index.js'
import { faults } from './check/index.js'
import { readReport } from './check/report.js'
import type { Truth } from './truth.js'

const recordings = process.env.SUBLANE_RECORDINGS ?? fileURLToPath(new URL('recordings', import.meta.url))
const home = mkdtempSync(join(tmpdir(), 'sublane-recordings-'))
after(() => rmSync(home, { recursive: true }))

for (const { agent, scenario, name } of select(process.env.ONLY)) {
  test(`the report on ${name} is true`, () => {
    const truth: Truth = JSON.parse(readFileSync(join(recordings, name, 'truth.json'), 'utf8'))
    const found = faults(truth, agent, scenario, log => readReport(join(recordings, name, log), home))
    assert.ok(found.length === 0, found.join('\n'))
  })
}
