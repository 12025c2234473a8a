// Copies an agent's logs into a recording.

import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ROOT } from '../truth.js'
import { cutProse, neutralPaths } from './cut.js'
import type { Agent, LogRecord, Scenario } from './scenario.js'
import type { Stage } from './stage.js'

function parseRecords(text: string): LogRecord[] {
  const lines = text.split('\n').filter(Boolean)
  return lines.map(line => JSON.parse(line) as LogRecord)
}

/** The subagent whose prompt comes first in a log. A log has its subagents' prompts too, but only after its own. */
function subagentOfLog(text: string, { subagents = {} }: Scenario): string | undefined {
  const prompts = Object.entries(subagents).map(([session, { prompt }]) => ({ session, offset: text.indexOf(prompt) }))
  const found = prompts.filter(({ offset }) => offset >= 0)
  found.sort((first, second) => first.offset - second.offset)
  return found[0]?.session
}

function cutLog(records: LogRecord[], agent: Agent, stage: Stage): string {
  const scenarioJson = JSON.stringify(stage.scenario)
  for (const record of records) {
    agent.cut(record)
  }
  const lines = records.map(record => `${cutProse(record, scenarioJson, stage.home)}\n`)
  return neutralPaths(lines.join(''), stage.home)
}

/** Copies the logs as the agent laid them out, and returns the path of each session's. */
export function copyLogs(agent: Agent, stage: Stage, folder: string): Record<string, string> {
  const pathBySession: Record<string, string> = {}
  for (const { file, text } of stage.readLogs(agent.logs)) {
    const records = parseRecords(text)
    const path = neutralPaths(file, stage.home)
    if (file.endsWith('.jsonl')) {
      const isSubagent = agent.isSubagent(file, records[0] ?? {})
      const session = isSubagent ? (subagentOfLog(text, stage.scenario) ?? path) : ROOT
      pathBySession[session] = path
    }
    const cutText = cutLog(records, agent, stage)
    const target = join(folder, path)
    mkdirSync(dirname(target), { recursive: true })
    writeFileSync(target, cutText)
  }
  return pathBySession
}

/** Copies what `sublane record` saved, so that it lies beside the log. */
export function copyTimes(stage: Stage, folder: string): void {
  for (const [index, { text }] of stage.readLogs('.local/state/sublane/times').entries()) {
    writeFileSync(join(folder, `times-${index + 1}.jsonl`), text)
  }
}
