// Lists what a report says of a recording that is not true.

import type { Agent, Scenario } from '../harness/scenario.js'
import { type Call, ROOT, type Truth } from '../truth.js'
import { callFaults, callRow } from './calls.js'
import type { Report } from './report.js'
import { requestFaults, sumTokens, tokenFaults } from './requests.js'
import { covered, envelope, length, ROUNDING_MS } from './time.js'

/** Gives the report on a log, by its path in the recording. */
export type Reader = (log: string) => Report

function sessionFaults(report: Report, session: string, truth: Truth, agent: Agent, parentIndex?: number): string[] {
  const own = (report.requests ?? []).filter(request => (request.parentIndex ?? undefined) === parentIndex)
  return [
    ...truth.calls.filter(call => call.session === session).flatMap(call => callFaults(report, call, truth, agent)),
    ...requestFaults(own, truth.requests.filter(request => request.session === session), agent),
  ]
}

function logFaults(report: Report, sessions: string[], truth: Truth): string[] {
  return [
    ...tokenFaults('summary', report.summary.tokens, sumTokens(truth.requests.filter(({ session }) => sessions.includes(session)))),
    ...report.warnings.map(({ message }) => `got the warning "${message}", truth a healthy log`),
  ]
}

/** Checks the subagents that a session started, and theirs. */
function offspringFaults(report: Report, session: string, truth: Truth, agent: Agent, read: Reader): string[] {
  return truth.calls
    .filter(call => call.session === session)
    .flatMap(call => [call.launches, ...(call.runs ?? [])].flatMap(name => (name && name in truth.logs ? [{ call, name }] : [])))
    .flatMap(({ call, name }) => subagentFaults(report, call, name, truth, agent, read).map(fault => `subagent ${name}: ${fault}`))
}

function subagentFaults(parent: Report, call: Call, session: string, truth: Truth, agent: Agent, read: Reader): string[] {
  const log = truth.logs[session] ?? ''
  const parentIndex = callRow(parent, call)?.index
  if (parentIndex === undefined) return ['got no row for the call that started it']
  if (agent.subagents === 'rows') {
    return [...sessionFaults(parent, session, truth, agent, parentIndex), ...offspringFaults(parent, session, truth, agent, read)]
  }
  const child = parent.children?.find(({ sessionId }) => sessionId && log.includes(sessionId))
  const report = child?.report ?? (agent.subagents === 'apart' ? read(log) : null)
  if (!report) return ['got no report in `children`']
  return [
    ...(child && child.parentIndex !== parentIndex ? [`got the parent #${child.parentIndex}, truth #${parentIndex}`] : []),
    ...sessionFaults(report, session, truth, agent),
    ...logFaults(report, [session], truth),
    ...offspringFaults(report, session, truth, agent, read),
  ]
}

/** The person's messages are shown, and nothing else is shown as theirs. */
function messageFaults({ rows }: Report, { prompt, typed, resume }: Scenario, agent: Agent): string[] {
  const got = JSON.stringify(rows.filter(({ kind }) => kind === 'user').map(({ text }) => text))
  const truth = JSON.stringify(agent.omitsPrompts ? [] : [prompt, typed?.text, resume?.prompt].filter(Boolean))
  return got === truth ? [] : [`the person's messages: got ${got}, truth ${truth}`]
}

/** No true work is idle, and no time in which the agent was not running is work. */
function accountFaults({ summary: { wallMs, idleMs } }: Report, truth: Truth): string[] {
  // Work that was stopped left no end in the log, or went on after the agent had given it up.
  const spans = [...truth.requests, ...truth.work.filter(work => work.exitCode !== null)]
  const worked = covered(spans)
  const rested = length(envelope(spans)) - worked
  const ran = covered(truth.runs)
  const faults = []
  if ((wallMs ?? 0) < worked - ROUNDING_MS) faults.push(`wall time: got ${wallMs} ms, truth ${worked} ms of work`)
  if ((wallMs ?? 0) > ran + ROUNDING_MS) faults.push(`wall time: got ${wallMs} ms, truth ${ran} ms of running`)
  if ((idleMs ?? 0) > rested + ROUNDING_MS) faults.push(`idle time: got ${idleMs} ms, truth ${rested} ms with no work`)
  return faults
}

/** The truth without the tokens of the request whose call was killed. */
function withoutKilledTokens(truth: Truth): Truth {
  const killed = truth.calls.find(({ does }) => does && does === truth.killedDuring)
  return { ...truth, requests: truth.requests.map(request => (request.end === killed?.within.start ? { ...request, tokens: null } : request)) }
}

export function faults(recorded: Truth, agent: Agent, scenario: Scenario, read: Reader): string[] {
  const truth = agent.countsAfterCalls ? withoutKilledTokens(recorded) : recorded
  const root = read(truth.logs[ROOT] ?? '')
  const sessions = [...new Set(truth.requests.map(({ session }) => session))]
  const family = agent.subagents === 'apart' && !root.children?.some(child => child.report) ? [ROOT] : sessions
  return [
    ...sessionFaults(root, ROOT, truth, agent),
    ...logFaults(root, agent.subagents === 'rows' ? sessions : [ROOT], truth),
    ...messageFaults(root, scenario, agent),
    ...offspringFaults(root, ROOT, truth, agent, read),
    ...tokenFaults('family', root.summary.family?.tokens, sumTokens(truth.requests.filter(({ session }) => family.includes(session)))),
    ...accountFaults(root, truth),
  ]
}
