// Checks each call, its sub-calls and its background work.

import type { Agent } from '../harness/scenario.js'
import type { Call, Span, Truth, Work } from '../truth.js'
import { callIsExact, spanOf, subCallIsExact } from './circumstances.js'
import type { Report, Row } from './report.js'
import { describe, envelope, length, ROUNDING_MS, timedInside, timeFaults } from './time.js'

export const callRow = (report: Report, { callId }: Call): Row | undefined =>
  report.rows.find(row => row.callId === callId && !row.inherited)

function exitFaults(what: string, row: Row, { exitCode }: Work): string[] {
  if (exitCode === null || (row.exitCode ?? 0) === exitCode) return []
  return [`${what}: got exit code ${row.exitCode ?? 'none'}, truth ${exitCode}`]
}

/** Nothing logged the end of a call that the agent was killed in. */
function killedFaults(what: string, row: Row, truth: Truth, call: Call): string[] {
  const most = (truth.runs[0]?.end ?? 0) - call.within.start
  if (row.timing === 'unknown' || (row.timing === 'measured' && row.atLeast && (row.durationMs ?? Infinity) <= most))
    return []
  return [`${what}: got ${describe(row)}, truth killed after ${most} ms`]
}

/** A call that the person refused did no work, so no time of its own or of its sub-calls may claim any. */
function refusedFaults(what: string, { rows }: Report, row: Row, agent: Agent): string[] {
  const later = rows.filter(({ index }) => index > row.index)
  const end = later.find(({ kind }) => kind !== 'subtool')?.index ?? Infinity
  const claimsWork = ({ timing, atMost, durationMs }: Row) =>
    timing === 'running' || (!atMost && (durationMs ?? 0) > agent.toleranceMs)
  const claims = [row, ...later.filter(({ index }) => index < end)].filter(claimsWork)
  return [
    ...claims.map(claim => `${what}: got ${describe(claim)} in row ${claim.index}, truth refused`),
    ...(row.background ? [`${what}: got background work, truth refused`] : []),
  ]
}

/** A command lasts until it is stopped. A program lasts until the key is pressed, and may leave its command running. */
function interruptedFaults(what: string, row: Row, call: Call, name: string, truth: Truth, agent: Agent): string[] {
  const endIsLogged = agent.logsAtTerminal?.interruptedCallEnd
  if (!endIsLogged && row.timing === 'unknown') return []
  const work = spanOf(truth, name)
  const least = call.does ? length(work) : (truth.interruptedAt ?? Infinity) - work.start
  return timeFaults(what, row, {
    least,
    most: length(call.within),
    exact: endIsLogged && callIsExact(call, truth, agent),
  })
}

function workFaults(what: string, row: Row, work: Work, exact: boolean, truth: Truth, agent: Agent): string[] {
  const hook = agent.hooksInCalls ? Math.max(0, ...truth.work.filter(({ name }) => name === 'hook').map(length)) : 0
  const trueLength = { ...timedInside(length(work), agent.toleranceMs + hook), exact }
  return [...timeFaults(what, row, trueLength), ...exitFaults(what, row, work)]
}

/** A sub-call's id is the agent's own, so it is known by the work that its arguments name. */
function subCallRows({ rows }: Report, parent: Row, name: string): Row[] {
  const named = new RegExp(`(work |"name": ?")${name}[ "]`)
  return rows.filter(row => row.kind === 'subtool' && row.index > parent.index && named.test(row.text))
}

function subCallFaults(report: Report, parent: Row, call: Call, work: Work, truth: Truth, agent: Agent): string[] {
  const what = `sub-call ${work.name} of ${parent.callId}`
  const rows = subCallRows(report, parent, work.name)
  const [row] = rows
  if (!row || rows.length > 1) return [`${what}: got ${rows.length} rows, truth 1`]
  const exact = subCallIsExact(row.name ?? '', work.name, call, truth, agent)
  if (!agent.untimedSubCalls) return workFaults(what, row, work, exact, truth, agent)
  return row.timing === 'unknown' ? [] : [`${what}: got ${describe(row)}, truth a log with no time for it`]
}

/** It runs from its launch to the agent's notice of its end, so its start is anywhere from the call to the work's own. */
function backgroundFaults(
  what: string,
  report: Report,
  row: Row,
  call: Call,
  name: string,
  truth: Truth,
  agent: Agent,
): string[] {
  const span = spanOf(truth, name)
  // A command that outlives its program has its span as a sub-call.
  const [subCall] = subCallRows(report, row, name)
  const background = row.background ?? subCall?.background ?? subCall
  if (!background) return [`${what}: got no background work, truth ${length(span)} ms`]
  const work = truth.work.find(work => work.name === name)
  const trueLength = { least: length(span), most: span.end - call.within.start + agent.toleranceMs }
  const owner = row.background ? row : (subCall ?? row)
  return [
    ...timeFaults(`${what}, its background work`, background, trueLength),
    ...(work ? exitFaults(what, owner, work) : []),
  ]
}

export function callFaults(report: Report, call: Call, truth: Truth, agent: Agent): string[] {
  const what = `${call.tool} ${call.callId}${call.does ? ` (${call.does})` : ''}`
  const row = callRow(report, call)
  if (!row) return [`${what}: got no row`]
  if ([call.does, ...(call.runs ?? [])].some(name => name && name === truth.killedDuring))
    return killedFaults(what, row, truth, call)
  if (call.approval === 'refused') return refusedFaults(what, report, row, agent)
  const exact = callIsExact(call, truth, agent)
  const most = length(call.within)
  const subCalls = truth.work
    .filter(({ name }) => call.runs?.includes(name))
    .flatMap(work => subCallFaults(report, row, call, work, truth, agent))
  if (call.interrupted) return [...interruptedFaults(what, row, call, call.interrupted, truth, agent), ...subCalls]
  const work = truth.work.find(({ name }) => name === call.does)
  if (call.timeoutMs) {
    // A tool is not always told that its caller has given up, and then works on.
    const least = Math.min(call.timeoutMs - ROUNDING_MS, work ? length(work) : Infinity)
    const stopped = row.stopped === 'timeout' ? [] : [`${what}: got stopped ${row.stopped ?? 'none'}, truth timeout`]
    return [...timeFaults(what, row, { least, most, exact }), ...stopped]
  }
  if (work) return workFaults(what, row, work, exact, truth, agent)
  const inside = (call.runs ?? []).map(name => spanOf(truth, name))
  const whole = envelope(inside)
  // Its result may wait for a sibling's, so it is over soon after its own work, not at the next request.
  const over = whole.end + hooksAfter(truth, whole, call) + agent.toleranceMs
  const trueLength =
    inside.length > 0 ? { least: length(whole), most: Math.min(most, over - call.within.start) } : { least: 0, most }
  return [
    ...timeFaults(what, row, { ...trueLength, exact }),
    ...subCalls,
    ...(call.launches ? backgroundFaults(what, report, row, call, call.launches, truth, agent) : []),
  ]
}

/** A program waits for its sub-calls' hooks. */
function hooksAfter(truth: Truth, work: Span, call: Call): number {
  const hooks = truth.work.filter(
    ({ name, start, end }) => name === 'hook' && start >= work.start && end <= call.within.end,
  )
  return envelope([work, ...hooks]).end - work.end
}
