// Lists what a report says of a recording that is not true.

import type { Agent, Scenario } from '../harness/scenario.js'
import { type Call, ROOT, type Tokens, type Truth } from '../truth.js'
import { accountFaults } from './account.js'
import { callFaults, callRow } from './calls.js'
import type { Report } from './report.js'
import { requestFaults, sumTokens, tokenFaults } from './requests.js'

/** Gives the report on a log, by its path in the recording. */
export type Reader = (log: string) => Report

function sessionFaults(report: Report, session: string, truth: Truth, agent: Agent, parentIndex?: number): string[] {
  const own = (report.requests ?? []).filter(request => (request.parentIndex ?? undefined) === parentIndex)
  return [
    ...truth.calls.filter(call => call.session === session).flatMap(call => callFaults(report, call, truth, agent)),
    ...requestFaults(own, session, truth, agent),
  ]
}

function logFaults(report: Report, sessions: string[], truth: Truth, agent: Agent): string[] {
  return [
    ...tokenFaults('summary', report.summary.tokens, loggedTokens(sessions, truth, agent)),
    ...report.warnings.map(({ message }) => `got the warning "${message}", truth a healthy log`),
  ]
}

/** Checks the subagents that a session started, and theirs. */
function offspringFaults(report: Report, session: string, truth: Truth, agent: Agent, read: Reader): string[] {
  return truth.calls
    .filter(call => call.session === session)
    .flatMap(call =>
      [call.launches, ...(call.runs ?? [])].flatMap(name => (name && name in truth.logs ? [{ call, name }] : [])),
    )
    .flatMap(({ call, name }) =>
      subagentFaults(report, call, name, truth, agent, read).map(fault => `subagent ${name}: ${fault}`),
    )
}

function subagentFaults(
  parent: Report,
  call: Call,
  session: string,
  truth: Truth,
  agent: Agent,
  read: Reader,
): string[] {
  const log = truth.logs[session] ?? ''
  const parentIndex = callRow(parent, call)?.index
  if (parentIndex === undefined) return ['got no row for the call that started it']
  if (agent.subagents === 'rows') {
    return [
      ...sessionFaults(parent, session, truth, agent, parentIndex),
      ...offspringFaults(parent, session, truth, agent, read),
    ]
  }
  const child = parent.children?.find(({ sessionId }) => sessionId && log.includes(sessionId))
  const report = child?.report ?? (agent.subagents === 'apart' ? read(log) : null)
  if (!report) return ['got no report in `children`']
  return [
    ...(child && child.parentIndex !== parentIndex
      ? [`got the parent #${child.parentIndex}, truth #${parentIndex}`]
      : []),
    ...sessionFaults(report, session, truth, agent),
    ...logFaults(report, [session], truth, agent),
    ...offspringFaults(report, session, truth, agent, read),
  ]
}

/** The person's messages are shown, and nothing else is shown as theirs. */
function messageFaults({ rows }: Report, { prompt, typed, resume, laterTurns = [] }: Scenario, agent: Agent): string[] {
  const got = JSON.stringify(rows.filter(({ kind }) => kind === 'user').map(({ text }) => text))
  const messages = [prompt, typed?.text, resume?.prompt, ...laterTurns.map(turn => turn.prompt)].filter(Boolean)
  const truth = JSON.stringify(agent.omitsPrompts ? [] : messages)
  return got === truth ? [] : [`the person's messages: got ${got}, truth ${truth}`]
}

/** The person stopped the run if they interrupted or refused a call, and no request followed. */
function trueOutcome({ calls, requests }: Truth): string {
  const last = requests.findLast(({ session }) => session === ROOT)
  const stopped = calls.some(
    call => (call.interrupted || call.approval === 'refused') && call.within.start === last?.end,
  )
  if (stopped) return 'stopped'
  return last?.status === 200 ? 'completed' : 'failed'
}

function outcomeFaults({ summary: { outcome } }: Report, truth: Truth): string[] {
  return outcome === trueOutcome(truth) ? [] : [`outcome: got ${outcome}, truth ${trueOutcome(truth)}`]
}

/** After a compaction, the tokens are a lower bound if its own are not logged, and otherwise exact. */
function compactionTokenFaults({ summary: { tokensAtLeast = false } }: Report, truth: Truth, agent: Agent): string[] {
  if (!truth.summaries) return []
  const lacking = !agent.logsAtTerminal?.compactionTokens
  return tokensAtLeast === lacking
    ? []
    : [`summary: got tokensAtLeast ${tokensAtLeast} after a compaction, truth ${lacking}`]
}

/** The tokens that the logs of these sessions hold. */
function loggedTokens(sessions: string[], truth: Truth, agent: Agent): Tokens {
  const summaries = agent.logsAtTerminal?.compactionTokens ? (truth.summaries ?? []) : []
  return sumTokens([...truth.requests, ...summaries].filter(({ session }) => sessions.includes(session)))
}

/** The truth without the tokens that the agent lost when it was killed or interrupted in a call. */
function withoutLostTokens(truth: Truth, agent: Agent): Truth {
  const lostToKill = ({ does }: Call) => agent.countsAfterCalls && does && does === truth.killedDuring
  const lostToInterrupt = ({ interrupted }: Call) => agent.logsAtTerminal?.losesInterruptedTokens && interrupted
  const cutOff = truth.calls.find(call => lostToKill(call) || lostToInterrupt(call))
  return {
    ...truth,
    requests: truth.requests.map(request =>
      request.end === cutOff?.within.start ? { ...request, tokens: null } : request,
    ),
  }
}

export function faults(recorded: Truth, agent: Agent, scenario: Scenario, read: Reader): string[] {
  const truth = withoutLostTokens(recorded, agent)
  const root = read(truth.logs[ROOT] ?? '')
  const sessions = [...new Set(truth.requests.map(({ session }) => session))]
  const family = agent.subagents === 'apart' && !root.children?.some(child => child.report) ? [ROOT] : sessions
  return [
    ...sessionFaults(root, ROOT, truth, agent),
    ...logFaults(root, agent.subagents === 'rows' ? sessions : [ROOT], truth, agent),
    ...messageFaults(root, scenario, agent),
    ...offspringFaults(root, ROOT, truth, agent, read),
    ...tokenFaults('family', root.summary.family?.tokens, loggedTokens(family, truth, agent)),
    ...compactionTokenFaults(root, truth, agent),
    ...outcomeFaults(root, truth),
    ...accountFaults(root, truth, agent),
  ]
}
