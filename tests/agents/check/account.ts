// Checks where the report says that the time went.

import type { Agent } from '../harness/scenario.js'
import type { Span, Truth } from '../truth.js'
import { spanOf } from './circumstances.js'
import type { Report } from './report.js'
import { covered, envelope, LATE_STAMP_MS, length, ROUNDING_MS } from './time.js'

type Summary = Report['summary']

const contains = (outer: Span, inner: Span) => outer.start <= inner.start && inner.end <= outer.end

/** A log may give only the end of a compaction between two turns. A wall time that is marked as a lower bound may leave that out. */
function summariesInWall({ wallAtLeast }: Summary, truth: Truth, agent: Agent): Span[] {
  const summaries = truth.summaries ?? []
  if (agent.logsAtTerminal?.compactionTime || !wallAtLeast) return summaries
  const turns = truth.runs.filter(run => truth.requests.some(request => contains(run, request)))
  return summaries.filter(summary => turns.some(turn => contains(turn, summary)))
}

/** An agent may leave a command running when it is interrupted. */
function interruptedWork(truth: Truth, agent: Agent): Span[] {
  const spans = truth.calls.flatMap(({ interrupted }) => (interrupted ? [spanOf(truth, interrupted)] : []))
  return spans.map(({ start, end }) => ({ start, end: end + agent.toleranceMs }))
}

/** No true work is idle, and no time in which the agent was not running is work. */
function wallFaults(summary: Summary, truth: Truth, agent: Agent): string[] {
  const { wallMs, idleMs } = summary
  // Work that was stopped left no end in the log, or went on after the agent had given it up.
  const finished = truth.work.filter(work => work.exitCode !== null)
  const spans = [...truth.requests, ...finished, ...(truth.approvals ?? []), ...summariesInWall(summary, truth, agent)]
  const worked = covered(spans)
  const rested = length(envelope(spans)) - worked
  const ran = covered([...truth.runs, ...interruptedWork(truth, agent)])
  const faults = []
  if ((wallMs ?? 0) < worked - ROUNDING_MS) faults.push(`wall time: got ${wallMs} ms, truth ${worked} ms of work`)
  if ((wallMs ?? 0) > ran + ROUNDING_MS) faults.push(`wall time: got ${wallMs} ms, truth ${ran} ms of running`)
  if ((idleMs ?? 0) > rested + ROUNDING_MS) faults.push(`idle time: got ${idleMs} ms, truth ${rested} ms with no work`)
  return faults
}

/** A part of the wall time is never more than `most`. Where the log times it, it is never less than `least`. */
function partFaults(
  what: string,
  got: number | null | undefined,
  least: number,
  most: number,
  logged: boolean | undefined,
): string[] {
  const ms = got ?? 0
  const holds = ms <= most + ROUNDING_MS && (!logged || ms >= least - LATE_STAMP_MS)
  return holds ? [] : [`${what}: got ${got} ms, truth ${least} ms (up to ${most} ms)`]
}

/** The agent asks some time before its screen shows the question, so the wait may reach from the reply to the call's work. */
function personFaults({ time }: Summary, truth: Truth, agent: Agent): string[] {
  const waits = truth.calls
    .filter(call => call.approval)
    .map(({ within }) => {
      const work = truth.work.find(({ start }) => start >= within.start)
      return { start: within.start, end: Math.min(within.end, work?.start ?? Infinity) }
    })
  return partFaults(
    "the person's time",
    time?.person,
    covered(truth.approvals ?? []),
    covered(waits),
    agent.logsAtTerminal?.approvalTime,
  )
}

function compactionFaults({ time }: Summary, truth: Truth, agent: Agent): string[] {
  const summaries = truth.summaries ?? []
  const runs = truth.runs.filter(run => summaries.some(summary => contains(run, summary)))
  return partFaults(
    "the compaction's time",
    time?.compaction,
    covered(summaries),
    covered(runs),
    agent.logsAtTerminal?.compactionTime,
  )
}

export function accountFaults({ summary }: Report, truth: Truth, agent: Agent): string[] {
  return [
    ...wallFaults(summary, truth, agent),
    ...personFaults(summary, truth, agent),
    ...compactionFaults(summary, truth, agent),
  ]
}
