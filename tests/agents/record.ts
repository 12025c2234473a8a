// Records real agents against the scripted model: record.ts FOLDER [AGENT or AGENT/SCENARIO]...

import { spawnSync } from 'node:child_process'
import { networkInterfaces } from 'node:os'
import { join } from 'node:path'
import { select } from './agents/index.js'
import { record } from './harness/record.js'

const [folder, ...only] = process.argv.slice(2)
if (!folder) throw new Error('Name the folder to record into.')
const chosen = select(only.join(' '))

if (
  Object.values(networkInterfaces())
    .flat()
    .some(address => !address?.internal)
) {
  const unshare = [
    ...(process.getuid?.() === 0 ? [] : ['--map-root-user']),
    '--net',
    'sh',
    '-c',
    'ip link set lo up && exec "$@"',
    'sh',
  ]
  if (spawnSync('unshare', [...unshare, 'true']).status === 0) {
    const again = spawnSync('unshare', [...unshare, process.execPath, ...process.execArgv, ...process.argv.slice(1)], {
      stdio: 'inherit',
    })
    process.exit(again.status ?? 1)
  }
  console.warn('This system gives no network namespace, so only their settings keep the agents to loopback.')
}

// One at a time, since agents that compete for the processor stamp their logs late.
for (const { agent, scenario, name } of chosen) {
  try {
    await record(agent, scenario, join(folder, name))
    console.log(`recorded ${name}`)
  } catch (error) {
    console.error(`could not record ${name}: ${(error as Error).message}`)
    process.exitCode = 1
  }
}
