// Measures what `sublane record` adds to a run of each agent, from its start to its exit.

import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { median } from '../../bench/samples.js'
import { RECORDED } from './agents/recorded.js'
import { restartWithoutNetwork } from './harness/network.js'
import { record } from './harness/record.js'
import type { Agent, Scenario } from './harness/scenario.js'
import type { Truth } from './truth.js'

const PAIRS = 3
const SCENARIO = 'parallel'

async function runMs(agent: Agent, scenario: Scenario): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), 'sublane-overhead-'))
  await record(agent, scenario, folder)
  const { runs } = JSON.parse(readFileSync(join(folder, 'truth.json'), 'utf8')) as Truth
  rmSync(folder, { recursive: true })
  return runs.reduce((sum, run) => sum + run.end - run.start, 0)
}

restartWithoutNetwork()

for (const agent of RECORDED) {
  const scenario = agent.scenarios.find(({ name }) => name === SCENARIO)
  if (!scenario) continue
  const plainRuns: number[] = []
  const overheads: number[] = []
  while (overheads.length < PAIRS) {
    const plain = await runMs({ ...agent, isRecorded: undefined }, scenario)
    const recorded = await runMs(agent, scenario)
    plainRuns.push(plain)
    overheads.push(recorded - plain)
  }
  console.log(`${agent.name}: ${median(overheads)} ms more than ${median(plainRuns)} ms (${overheads.join(', ')})`)
}
