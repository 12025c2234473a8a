// Runs an agent through a scenario, and writes its logs and the truth into a folder.

import { rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { HOOK, type RecordedCall, ROOT, type Truth, type Work } from '../truth.js'
import { copyLogs, copyTimes } from './logs.js'
import type { Agent, Scenario } from './scenario.js'
import { Stage } from './stage.js'
import { readWork } from './work.js'

const KILL_AFTER_MS = 700
/** Long enough that a reader which counts the pause as work cannot hide it in the agent's start-up. */
const PAUSE_BEFORE_RESUME_MS = 5000

async function killDuringWork(stage: Stage, name: string): Promise<void> {
  await stage.untilWork(name, KILL_AFTER_MS)
  await stage.stop()
}

async function runScenario(agent: Agent, stage: Stage): Promise<void> {
  const { prompt, resume } = stage.scenario
  const firstRun = agent.run(stage, prompt, false)
  if (resume) {
    await Promise.all([firstRun, killDuringWork(stage, resume.killDuring)])
    await stage.stop()
    await setTimeout(PAUSE_BEFORE_RESUME_MS)
    await agent.run(stage, resume.prompt, true)
  } else {
    await firstRun
  }
  await stage.stop()
  if (!stage.model.finished) {
    throw new Error(`The agent ended before the script did. It printed:\n${stage.lastOutput}`)
  }
}

/** The model's calls, with the ids that the agent's log gives them. */
function recordedCalls(agent: Agent, stage: Stage): RecordedCall[] {
  const calls = stage.model.calls.map(call => ({ ...call, callId: agent.loggedCallId?.(call) ?? call.callId }))
  for (const { within } of calls) {
    if (within.end) continue
    // No request follows a call that the person ended the turn in.
    const run = stage.runs.find(({ end }) => end >= within.start)
    within.end = run?.end ?? 0
  }
  return calls
}

/** The names of the work and the subagents that should have run, and did not. */
function missingWork(stage: Stage, calls: RecordedCall[], work: Work[]): string[] {
  const done = [...work.map(({ name }) => name), ...stage.model.requests.map(({ session }) => session)]
  const planned = calls.flatMap(call => [call.does, call.launches, ...(call.runs ?? [])])
  if (stage.scenario.hookMs) planned.push(HOOK)
  return planned.flatMap(name => (name && !done.includes(name) ? [name] : []))
}

function finishedDespiteInterrupt(calls: RecordedCall[], work: Work[]): Work | undefined {
  const finished = work.filter(({ exitCode }) => exitCode !== null)
  return finished.find(({ name }) => calls.some(call => call.interrupted === name))
}

const unlessEmpty = <Entry>(list: Entry[]) => (list.length > 0 ? list : undefined)

/** A list gets a line for each entry. */
function formatValue(value: unknown): string {
  if (!Array.isArray(value) || value.length === 0) return JSON.stringify(value)
  const lines = value.map(entry => `    ${JSON.stringify(entry)}`)
  return `[\n${lines.join(',\n')}\n  ]`
}

function formatTruth(truth: Truth): string {
  const fields = Object.entries(truth).filter(([, value]) => value !== undefined)
  const lines = fields.map(([name, value]) => `  "${name}": ${formatValue(value)}`)
  return `{\n${lines.join(',\n')}\n}\n`
}

/** The logs are written even if the scenario went wrong, so that the fault can be looked into. */
function writeRecording(agent: Agent, version: string, stage: Stage, folder: string): void {
  const calls = recordedCalls(agent, stage)
  const work = readWork(stage.home).map(({ name, start, end, exitCode }) => ({ name, start, end, exitCode }))
  rmSync(folder, { recursive: true, force: true })
  const logs = copyLogs(agent, stage, folder)
  if (agent.isRecorded) copyTimes(stage, dirname(join(folder, logs[ROOT] ?? '')))

  const missing = missingWork(stage, calls, work)
  if (missing.length > 0) throw new Error(`The agent never ran ${missing.join(', ')}. Its logs are in ${folder}.`)
  const finished = finishedDespiteInterrupt(calls, work)
  if (finished) throw new Error(`The interrupt did not stop ${finished.name}. The logs are in ${folder}.`)

  const truth: Truth = {
    agent: agent.name,
    version,
    logs,
    runs: stage.runs,
    killedDuring: stage.scenario.resume?.killDuring,
    interruptedAt: stage.interruptedAt,
    approvals: unlessEmpty(stage.approvals),
    requests: stage.model.requests,
    summaries: unlessEmpty(stage.model.summaries),
    calls,
    work,
  }
  writeFileSync(join(folder, 'truth.json'), formatTruth(truth))
}

export async function record(agent: Agent, scenario: Scenario, folder: string): Promise<void> {
  const stage = new Stage(agent.protocol, scenario, agent.isRecorded)
  try {
    await stage.model.start()
    const version = agent.version(stage)
    await runScenario(agent, stage)
    writeRecording(agent, version, stage, folder)
  } finally {
    await stage.remove()
  }
}
