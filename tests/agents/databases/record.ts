// Rewrites the databases in this folder, each with the agent's own export of its sessions.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { cutProse, neutralPaths } from '../harness/cut.js'
import { restartWithoutNetwork } from '../harness/network.js'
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
      throw new Error(`The agent ended before the script did. It printed:\n${stage.lastOutput}`)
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

restartWithoutNetwork()

for (const fixture of fixtures) {
  await recordFixture(fixture)
  console.log(`recorded ${fixture.folder}`)
}
