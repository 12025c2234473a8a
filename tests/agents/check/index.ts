// Lists what a report says of a recording that is not true.

import type { Agent, Scenario } from '../harness/scenario.js'
import { type RecordedCall, ROOT, type Truth } from '../truth.js'
import { accountFaults } from './account.js'
import { callFaults, callRow } from './calls.js'
import type { Recording } from './recording.js'
import type { Report } from './report.js'
import { requestFaults } from './requests.js'
import { compactionTokenFaults, loggedTokens, tokenFaults, withoutLostTokens } from './tokens.js'

/** Gives the report on a log, by its path in the recording. */
type ReportReader = (log: string) => Report

function callsOf(session: string, truth: Truth): RecordedCall[] {
  return truth.calls.filter(call => call.session === session)
}

/** `parentIndex` is the row of the call that started the session, if the report is its parent's. */
function sessionFaults(report: Report, session: string, recording: Recording, parentIndex?: number): string[] {
  const calls = callsOf(session, recording.truth)
  const requests = (report.requests ?? []).filter(request => (request.parentIndex ?? undefined) === parentIndex)
  return [...calls.flatMap(call => callFaults(report, call, recording)), ...requestFaults(requests, session, recording)]
}

function logFaults(report: Report, sessions: string[], recording: Recording): string[] {
  return [
    ...tokenFaults('summary', report.summary.tokens, loggedTokens(sessions, recording)),
    ...report.warnings.map(({ message }) => `got the warning "${message}", truth a healthy log`),
  ]
}

/** Checks the subagents that a session started, and theirs. */
function descendantFaults(report: Report, session: string, recording: Recording, read: ReportReader): string[] {
  const { truth } = recording
  const faults: string[] = []
  for (const call of callsOf(session, truth)) {
    for (const name of [call.launches, ...(call.runs ?? [])]) {
      const isSubagent = name && name in truth.logs
      if (!isSubagent) continue
      const found = subagentFaults(report, call, name, recording, read)
      faults.push(...found.map(fault => `subagent ${name}: ${fault}`))
    }
  }
  return faults
}

function subagentFaults(
  parent: Report,
  call: RecordedCall,
  session: string,
  recording: Recording,
  read: ReportReader,
): string[] {
  const { truth, agent } = recording
  const parentIndex = callRow(parent, call)?.index
  if (parentIndex === undefined) return ['got no row for the call that started it']
  if (agent.subagents === 'rows') {
    return [
      ...sessionFaults(parent, session, recording, parentIndex),
      ...descendantFaults(parent, session, recording, read),
    ]
  }
  const log = truth.logs[session] ?? ''
  const child = parent.children?.find(({ sessionId }) => sessionId && log.includes(sessionId))
  let report = child?.report
  if (!report && agent.subagents === 'apart') report = read(log)
  if (!report) return ['got no report in `children`']
  const faults: string[] = []
  if (child && child.parentIndex !== parentIndex) {
    faults.push(`got the parent #${child.parentIndex}, truth #${parentIndex}`)
  }
  faults.push(...sessionFaults(report, session, recording))
  faults.push(...logFaults(report, [session], recording))
  faults.push(...descendantFaults(report, session, recording, read))
  return faults
}

/** The person's messages are shown, and nothing else is shown as theirs. */
function messageFaults({ rows }: Report, { prompt, typed, resume, laterTurns = [] }: Scenario, agent: Agent): string[] {
  const shown = rows.filter(({ kind }) => kind === 'user').map(({ text }) => text)
  const written = [prompt, typed?.text, resume?.prompt, ...laterTurns.map(turn => turn.prompt)].filter(Boolean)
  const got = JSON.stringify(shown)
  const expected = JSON.stringify(agent.omitsPrompts ? [] : written)
  return got === expected ? [] : [`the person's messages: got ${got}, truth ${expected}`]
}

/** The person stopped the run if they interrupted or refused a call, and no request followed. */
function trueOutcome({ calls, requests }: Truth): string {
  const lastRequest = requests.findLast(({ session }) => session === ROOT)
  const lastCalls = calls.filter(call => call.within.start === lastRequest?.end)
  if (lastCalls.some(call => call.interrupted || call.approval === 'refused')) return 'stopped'
  return lastRequest?.status === 200 ? 'completed' : 'failed'
}

function outcomeFaults({ summary }: Report, truth: Truth): string[] {
  const expected = trueOutcome(truth)
  return summary.outcome === expected ? [] : [`outcome: got ${summary.outcome}, truth ${expected}`]
}

export function faults(recordedTruth: Truth, agent: Agent, scenario: Scenario, read: ReportReader): string[] {
  const truth = withoutLostTokens({ truth: recordedTruth, agent })
  const recording = { truth, agent }
  const root = read(truth.logs[ROOT] ?? '')
  const allSessions = [...new Set(truth.requests.map(({ session }) => session))]
  const sessionsInSummary = agent.subagents === 'rows' ? allSessions : [ROOT]
  const omitsSubagents = agent.subagents === 'apart' && !root.children?.some(child => child.report)
  const sessionsInFamily = omitsSubagents ? [ROOT] : allSessions
  return [
    ...sessionFaults(root, ROOT, recording),
    ...logFaults(root, sessionsInSummary, recording),
    ...messageFaults(root, scenario, agent),
    ...descendantFaults(root, ROOT, recording, read),
    ...tokenFaults('family', root.summary.family?.tokens, loggedTokens(sessionsInFamily, recording)),
    ...compactionTokenFaults(root, recording),
    ...outcomeFaults(root, truth),
    ...accountFaults(root, recording),
  ]
}
