// Rewrites the databases in this folder, each with the agent's own export of its sessions.

import { spawnSync } from 'node:child_process'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { networkInterfaces } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { cutProse, neutralPaths } from '../harness/cut.js'
import type { Agent, LogRecord } from '../harness/scenario.js'
import { Stage } from '../harness/stage.js'
import { copyDatabase } from './copy.js'
import { type Fixture, fixtures } from './scenarios.js'

const DATABASE = '.local/share/opencode/opencode.db'

/** Cuts a column's value or a whole export, as a recording is cut. One function does both, so that they still agree. */
function clean(text: string, agent: Agent, stage: Stage): string {
  let kept = text
  if (/^[{[]/.test(text)) {
    const value = JSON.parse(text) as LogRecord
    agent.cut(value)
    kept = cutProse(value, JSON.stringify(stage.scenario), stage.home)
  }
  // OpenCode 1 also gives a session's folder from the root, without the first slash.
  const relativeHome = stage.home.slice(1)
  const neutralHome = neutralPaths(stage.home, stage.home).slice(1)
  return neutralPaths(kept, stage.home).replaceAll(relativeHome, neutralHome)
}

async function recordFixture({ folder, agent, scenario, keptTables }: Fixture): Promise<void> {
  const target = fileURLToPath(new URL(folder, import.meta.url))
  const stage = new Stage(agent.protocol, scenario)
  try {
    await stage.model.start()
    await agent.run(stage, scenario.prompt, false)
    if (!stage.model.finished)
      throw new Error(`The agent ended before the script did. It printed:\n${stage.output.slice(-2000)}`)
    rmSync(target, { recursive: true, force: true })
    mkdirSync(join(target, 'exports'), { recursive: true })
    copyDatabase(join(stage.home, DATABASE), join(target, 'opencode.db'), keptTables, text => clean(text, agent, stage))
    for (const { text } of stage.readLogs(agent.logs)) {
      const session = JSON.parse(clean(text, agent, stage)) as { info: { id: string } }
      writeFileSync(join(target, 'exports', `${session.info.id}.json`), `${JSON.stringify(session, null, 2)}\n`)
    }
  } finally {
    await stage.remove()
  }
}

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

for (const fixture of fixtures) {
  await recordFixture(fixture)
  console.log(`recorded ${fixture.folder}`)
}
