// Checks each call, its sub-calls and its background work.

import type { RecordedCall, Span, Truth, Work } from '../truth.js'
import { callIsExact, subCallIsExact } from './circumstances.js'
import { hookRuns, type Recording, spanOf } from './recording.js'
import type { Report, Row } from './report.js'
import { describeTime, envelope, length, lengthWithTolerance, ROUNDING_MS, timeFaults } from './time.js'

/** A call of the truth, beside its row in the report. */
interface CallCheck extends Recording {
  /** Names the call in a fault. */
  what: string
  call: RecordedCall
  row: Row
  report: Report
}

export function callRow(report: Report, { callId }: RecordedCall): Row | undefined {
  return report.rows.find(row => row.callId === callId && !row.inherited)
}

function exitFaults(what: string, row: Row, { exitCode }: Work): string[] {
  if (exitCode === null || (row.exitCode ?? 0) === exitCode) return []
  return [`${what}: got exit code ${row.exitCode ?? 'none'}, truth ${exitCode}`]
}

function wasKilled({ does, runs = [] }: RecordedCall, { killedDuring }: Truth): boolean {
  if (!killedDuring) return false
  return does === killedDuring || runs.includes(killedDuring)
}

/** Nothing logged the end of a call that the agent was killed in. */
function killedFaults({ what, call, row, truth }: CallCheck): string[] {
  const killedAt = truth.runs[0]?.end ?? 0
  const most = killedAt - call.within.start
  const isTrueLowerBound = row.timing === 'measured' && row.atLeast && (row.durationMs ?? Infinity) <= most
  if (row.timing === 'unknown' || isTrueLowerBound) return []
  return [`${what}: got ${describeTime(row)}, truth killed after ${most} ms`]
}

/** The rows of sub-calls that come straight after a row. */
function followingSubCalls({ rows }: Report, parent: Row): Row[] {
  const later = rows.filter(({ index }) => index > parent.index)
  const endIndex = later.find(({ kind }) => kind !== 'subtool')?.index ?? Infinity
  return later.filter(({ index }) => index < endIndex)
}

function claimsWork({ timing, atMost, durationMs }: Row, toleranceMs: number): boolean {
  if (timing === 'running') return true
  return !atMost && (durationMs ?? 0) > toleranceMs
}

/** A call that the person refused did no work, so no time of its own or of its sub-calls may claim any. */
function refusedFaults({ what, row, report, agent }: CallCheck): string[] {
  const rows = [row, ...followingSubCalls(report, row)]
  const claims = rows.filter(claim => claimsWork(claim, agent.toleranceMs))
  const faults = claims.map(claim => `${what}: got ${describeTime(claim)} in row ${claim.index}, truth refused`)
  if (row.background) faults.push(`${what}: got background work, truth refused`)
  return faults
}

/** A command lasts until it is stopped. A program lasts until the key is pressed, and may leave its command running. */
function interruptedFaults(check: CallCheck, workName: string): string[] {
  const { what, call, row, truth, agent } = check
  const endIsLogged = agent.logsAtTerminal?.interruptedCallEnd
  if (!endIsLogged && row.timing === 'unknown') return []
  const work = spanOf(truth, workName)
  const end = call.does ? work.end : (truth.interruptedAt ?? Infinity)
  const exact = endIsLogged && callIsExact(call, check)
  return timeFaults(what, row, { least: end - work.start, most: length(call.within), exact })
}

function timeoutFaults(check: CallCheck, timeoutMs: number, work: Work | undefined): string[] {
  const { what, call, row } = check
  // A tool is not always told that its caller has given up, and then works on.
  const least = Math.min(timeoutMs - ROUNDING_MS, work ? length(work) : Infinity)
  const faults = timeFaults(what, row, { least, most: length(call.within), exact: callIsExact(call, check) })
  if (row.stopped !== 'timeout') faults.push(`${what}: got stopped ${row.stopped ?? 'none'}, truth timeout`)
  return faults
}

/** Checks a row that stands for one piece of work. */
function workFaults(what: string, row: Row, work: Work, exact: boolean, { truth, agent }: Recording): string[] {
  const hookMs = agent.hooksInCalls ? Math.max(0, ...hookRuns(truth).map(length)) : 0
  const trueLength = { ...lengthWithTolerance(work, agent.toleranceMs + hookMs), exact }
  return [...timeFaults(what, row, trueLength), ...exitFaults(what, row, work)]
}

/** A sub-call's id is the agent's own, so the sub-call is known by the work that its arguments name. */
function subCallRows({ rows }: Report, parent: Row, workName: string): Row[] {
  const namesWork = new RegExp(`(work |"name": ?")${workName}[ "]`)
  return rows.filter(row => row.kind === 'subtool' && row.index > parent.index && namesWork.test(row.text))
}

function subCallFaults(parent: CallCheck, work: Work): string[] {
  const what = `sub-call ${work.name} of ${parent.row.callId}`
  const rows = subCallRows(parent.report, parent.row, work.name)
  const [row] = rows
  if (!row || rows.length > 1) return [`${what}: got ${rows.length} rows, truth 1`]
  if (parent.agent.untimedSubCalls) {
    if (row.timing === 'unknown') return []
    return [`${what}: got ${describeTime(row)}, truth a log with no time for it`]
  }
  const exact = subCallIsExact(row.name ?? '', work.name, parent.call, parent)
  return workFaults(what, row, work, exact, parent)
}

function allSubCallFaults(check: CallCheck): string[] {
  const subCallWork = check.truth.work.filter(({ name }) => check.call.runs?.includes(name))
  return subCallWork.flatMap(work => subCallFaults(check, work))
}

/**
 * Background work runs from its launch until the agent notices its end.
 * Its start may thus be anywhere from the call's start to the work's own.
 */
function backgroundFaults({ what, call, row, report, truth, agent }: CallCheck): string[] {
  const workName = call.launches
  if (!workName) return []
  const span = spanOf(truth, workName)
  // A command that outlives its program has its span as a sub-call.
  const [subCall] = subCallRows(report, row, workName)
  const background = row.background ?? subCall?.background ?? subCall
  if (!background) return [`${what}: got no background work, truth ${length(span)} ms`]
  const trueLength = { least: length(span), most: span.end - call.within.start + agent.toleranceMs }
  const faults = timeFaults(`${what}, its background work`, background, trueLength)
  const work = truth.work.find(({ name }) => name === workName)
  const owner = row.background ? row : (subCall ?? row)
  if (work) faults.push(...exitFaults(what, owner, work))
  return faults
}

/** A program waits for its sub-calls' hooks. */
function endWithHooks(truth: Truth, work: Span, call: RecordedCall): number {
  const hooks = hookRuns(truth).filter(({ start, end }) => start >= work.start && end <= call.within.end)
  return envelope([work, ...hooks]).end
}

/** Checks the time of a call whose only work, if any, is that of its sub-calls or its subagent. */
function parentTimeFaults(check: CallCheck): string[] {
  const { what, call, row, truth, agent } = check
  const { runs = [], within } = call
  const exact = callIsExact(call, check)
  if (runs.length === 0) return timeFaults(what, row, { least: 0, most: length(within), exact })
  const work = envelope(runs.map(name => spanOf(truth, name)))
  // The call's result may wait for a sibling's, so the call is over soon after its own work, not at the next request.
  const latestEnd = Math.min(within.end, endWithHooks(truth, work, call) + agent.toleranceMs)
  return timeFaults(what, row, { least: length(work), most: latestEnd - within.start, exact })
}

function describeCall({ tool, callId, does }: RecordedCall): string {
  return does ? `${tool} ${callId} (${does})` : `${tool} ${callId}`
}

export function callFaults(report: Report, call: RecordedCall, recording: Recording): string[] {
  const { truth } = recording
  const what = describeCall(call)
  const row = callRow(report, call)
  if (!row) return [`${what}: got no row`]
  const check = { ...recording, what, call, row, report }
  if (wasKilled(call, truth)) return killedFaults(check)
  if (call.approval === 'refused') return refusedFaults(check)
  if (call.interrupted) return [...interruptedFaults(check, call.interrupted), ...allSubCallFaults(check)]
  const work = truth.work.find(({ name }) => name === call.does)
  if (call.timeoutMs) return timeoutFaults(check, call.timeoutMs, work)
  if (work) return workFaults(what, row, work, callIsExact(call, recording), recording)
  return [...parentTimeFaults(check), ...allSubCallFaults(check), ...backgroundFaults(check)]
}
