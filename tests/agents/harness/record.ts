// Runs an agent through a scenario, and writes its logs and the truth into a folder.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { ROOT, type Truth } from '../truth.js'
import { cutProse, neutralPaths } from './cut.js'
import type { Agent, LogRecord, Scenario } from './scenario.js'
import { Stage } from './stage.js'
import { readWork } from './work.js'

const KILL_AFTER_MS = 700
/** Long enough that a reader which counts it as work cannot hide it in the agent's start-up. */
const PAUSE_MS = 5000

async function play(agent: Agent, stage: Stage): Promise<void> {
  const { prompt, resume } = stage.scenario
  const kill = async (name: string) => {
    await stage.untilWork(name, KILL_AFTER_MS)
    await stage.stop()
  }
  await Promise.all([agent.run(stage, prompt, false), resume && kill(resume.killDuring)])
  await stage.stop()
  if (resume) {
    await setTimeout(PAUSE_MS)
    await agent.run(stage, resume.prompt, true)
    await stage.stop()
  }
  if (!stage.model.finished)
    throw new Error(`The agent ended before the script did. It printed:\n${stage.output.slice(-2000)}`)
}

/** Copies the logs as the agent laid them out, and returns the path of each session's. */
function keepLogs(agent: Agent, stage: Stage, folder: string): Record<string, string> {
  const scripted = JSON.stringify(stage.scenario)
  const logs: Record<string, string> = {}
  for (const { file, text } of stage.readLogs(agent.logs)) {
    const records = text
      .split('\n')
      .filter(Boolean)
      .map(line => JSON.parse(line) as LogRecord)
    const path = neutralPaths(file, stage.home)
    if (file.endsWith('.jsonl')) {
      // A log has its subagents' prompts too, but only after its own.
      const subagents = Object.entries(stage.scenario.subagents ?? {}).filter(([, { prompt }]) => text.includes(prompt))
      const own = subagents.sort(([, a], [, b]) => text.indexOf(a.prompt) - text.indexOf(b.prompt))[0]?.[0]
      logs[agent.isSubagent(file, records[0] ?? {}) ? (own ?? path) : ROOT] = path
    }
    for (const record of records) agent.cut(record)
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(
      join(folder, path),
      neutralPaths(records.map(record => `${cutProse(record, scripted, stage.home)}\n`).join(''), stage.home),
    )
  }
  return logs
}

const unlessEmpty = <Entry>(list: Entry[]) => (list.length > 0 ? list : undefined)

/** One entry of a list to a line. */
function format(truth: Truth): string {
  const field = (value: unknown) =>
    Array.isArray(value) && value.length > 0
      ? `[\n${value.map(entry => `    ${JSON.stringify(entry)}`).join(',\n')}\n  ]`
      : JSON.stringify(value)
  const fields = Object.entries(truth).filter(([, value]) => value !== undefined)
  return `{\n${fields.map(([name, value]) => `  "${name}": ${field(value)}`).join(',\n')}\n}\n`
}

export async function record(agent: Agent, scenario: Scenario, folder: string): Promise<void> {
  const stage = new Stage(agent.protocol, scenario)
  try {
    await stage.model.start()
    const version = agent.version(stage)
    await play(agent, stage)
    const { requests } = stage.model
    const calls = stage.model.calls.map(call => ({ ...call, callId: agent.loggedCallId?.(call) ?? call.callId }))
    // No request follows a call that the person ended the turn in.
    for (const { within } of calls) within.end ||= stage.runs.find(run => run.end >= within.start)?.end ?? 0
    const work = readWork(stage.home).map(({ name, start, end, exitCode }) => ({ name, start, end, exitCode }))
    const done = [...work.map(({ name }) => name), ...requests.map(({ session }) => session)]
    const planned = [
      ...calls.flatMap(call => [call.does, call.launches, ...(call.runs ?? [])]),
      scenario.hookMs && 'hook',
    ]
    const missing = planned.filter(name => name && !done.includes(name))
    rmSync(folder, { recursive: true, force: true })
    const logs = keepLogs(agent, stage, folder)
    if (missing.length > 0) throw new Error(`The agent never ran ${missing.join(', ')}. Its logs are in ${folder}.`)
    const finished = work.find(
      ({ name, exitCode }) => exitCode !== null && calls.some(call => call.interrupted === name),
    )
    if (finished) throw new Error(`The interrupt did not stop ${finished.name}. The logs are in ${folder}.`)
    const truth: Truth = {
      agent: agent.name,
      version,
      logs,
      runs: stage.runs,
      killedDuring: scenario.resume?.killDuring,
      interruptedAt: stage.interruptedAt,
      approvals: unlessEmpty(stage.approvals),
      requests,
      summaries: unlessEmpty(stage.model.summaries),
      calls,
      work,
    }
    writeFileSync(join(folder, 'truth.json'), format(truth))
  } finally {
    await stage.remove()
  }
}
