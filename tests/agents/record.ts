// Records real agents against the scripted model: record.ts FOLDER [AGENT or AGENT/SCENARIO]...

import { join } from 'node:path'
import { select } from './agents/index.js'
import { restartWithoutNetwork } from './harness/network.js'
import { record } from './harness/record.js'

const [folder, ...only] = process.argv.slice(2)
if (!folder) throw new Error('Name the folder to record into.')
const selection = select(only.join(' '))

restartWithoutNetwork()

// One at a time, since agents that compete for the processor stamp their logs late.
for (const { agent, scenario, name } of selection) {
  try {
    await record(agent, scenario, join(folder, name))
    console.log(`recorded ${name}`)
  } catch (error) {
    console.error(`could not record ${name}: ${(error as Error).message}`)
    process.exitCode = 1
  }
}
