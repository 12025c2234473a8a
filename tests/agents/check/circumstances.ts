// Works out from the truth what went on around a call, which decides whether its time must be exact.

import type { Agent } from '../harness/scenario.js'
import type { Call, Span, Truth } from '../truth.js'
import { envelope } from './time.js'

/** The span of a piece of work, or of a subagent's session. */
export function spanOf(truth: Truth, name: string): Span {
  return envelope([
    ...truth.work.filter(work => work.name === name),
    ...truth.requests.filter(request => request.session === name),
  ])
}

const overlap = (a: Span, b: Span) => a.start < b.end && b.start < a.end

const isHooked = (truth: Truth) => truth.work.some(({ name }) => name === 'hook')

/** When its own work ran. For a call with none, all that is known is the time between the two requests. */
function callSpan(truth: Truth, { does, runs = [], within }: Call): Span {
  const names = does ? [does] : runs
  return names.length > 0 ? envelope(names.map(name => spanOf(truth, name))) : within
}

function isHeld(span: Span, earlier: Span[], agent: Agent): boolean {
  return earlier.some(sibling => overlap(sibling, span) && span.end < sibling.end + agent.toleranceMs)
}

export function callIsExact(call: Call, truth: Truth, agent: Agent): boolean {
  const isSibling = (other: Call) => other.session === call.session && other.within.start === call.within.start
  const isKin = (other: Call) =>
    other === call || other.runs?.includes(call.session) || call.runs?.includes(other.session)
  const earlier = truth.calls.slice(0, truth.calls.indexOf(call)).filter(isSibling)
  const circumstances = {
    tool: call.tool,
    held: isHeld(
      callSpan(truth, call),
      earlier.map(sibling => callSpan(truth, sibling)),
      agent,
    ),
    overlapped: truth.calls.some(other => !isKin(other) && overlap(other.within, call.within)),
    hooked: isHooked(truth),
  }
  return agent.exact?.call?.(circumstances) ?? false
}

/** A program's `runs` are in the order in which it makes them. */
export function subCallIsExact(tool: string, name: string, { runs = [] }: Call, truth: Truth, agent: Agent): boolean {
  const span = spanOf(truth, name)
  const earlier = runs.slice(0, runs.indexOf(name)).map(sibling => spanOf(truth, sibling))
  const circumstances = {
    tool,
    held: isHeld(span, earlier, agent),
    overlapped: runs.some(sibling => sibling !== name && overlap(spanOf(truth, sibling), span)),
    hooked: isHooked(truth),
  }
  return agent.exact?.call?.(circumstances) ?? false
}
