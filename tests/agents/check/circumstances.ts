// Works out from the truth what went on around a call, which decides whether its time must be exact.

import type { Agent, Circumstances } from '../harness/scenario.js'
import type { RecordedCall, Span, Truth } from '../truth.js'
import { hookRuns, type Recording, spanOf } from './recording.js'
import { envelope } from './time.js'

const overlap = (first: Span, second: Span) => first.start < second.end && second.start < first.end

/** When a call's own work ran. For a call with none, all that is known is the time between the two requests. */
function callSpan(truth: Truth, { does, runs = [], within }: RecordedCall): Span {
  const names = does ? [does] : runs
  if (names.length === 0) return within
  return envelope(names.map(name => spanOf(truth, name)))
}

function isHeld(span: Span, earlierSiblings: Span[], agent: Agent): boolean {
  return earlierSiblings.some(sibling => overlap(sibling, span) && span.end < sibling.end + agent.toleranceMs)
}

/** Whether one reply made both calls. */
function areSiblings(first: RecordedCall, second: RecordedCall): boolean {
  return first.session === second.session && first.within.start === second.within.start
}

/** Whether `child` is a call of a subagent that `parent` runs. */
function isParentOf(parent: RecordedCall, child: RecordedCall): boolean {
  return parent.runs?.includes(child.session) ?? false
}

function isExact(circumstances: Omit<Circumstances, 'hooked'>, { truth, agent }: Recording): boolean {
  const hooked = hookRuns(truth).length > 0
  return agent.exact?.call?.({ ...circumstances, hooked }) ?? false
}

export function callIsExact(call: RecordedCall, recording: Recording): boolean {
  const { truth, agent } = recording
  const earlierCalls = truth.calls.slice(0, truth.calls.indexOf(call))
  const earlierSiblings = earlierCalls.filter(other => areSiblings(other, call)).map(other => callSpan(truth, other))
  const unrelated = truth.calls.filter(other => other !== call && !isParentOf(other, call) && !isParentOf(call, other))
  const held = isHeld(callSpan(truth, call), earlierSiblings, agent)
  const overlapped = unrelated.some(other => overlap(other.within, call.within))
  return isExact({ tool: call.tool, held, overlapped }, recording)
}

/** A program's `runs` are in the order in which it makes them. */
export function subCallIsExact(tool: string, workName: string, program: RecordedCall, recording: Recording): boolean {
  const { truth, agent } = recording
  const { runs = [] } = program
  const span = spanOf(truth, workName)
  const earlierSiblings = runs.slice(0, runs.indexOf(workName)).map(name => spanOf(truth, name))
  const held = isHeld(span, earlierSiblings, agent)
  const overlapped = runs.some(name => name !== workName && overlap(spanOf(truth, name), span))
  return isExact({ tool, held, overlapped }, recording)
}
