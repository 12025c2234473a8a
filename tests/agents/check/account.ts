// Checks where the report says that the time went.

import type { RecordedCall, Span, Truth } from '../truth.js'
import { type Recording, spanOf } from './recording.js'
import type { Report } from './report.js'
import { coveredMs, envelope, LATE_STAMP_MS, length, ROUNDING_MS } from './time.js'

type Summary = Report['summary']

const contains = (outer: Span, inner: Span) => outer.start <= inner.start && inner.end <= outer.end

/**
 * The compactions' requests that the wall time must hold.
 * A log may give only the end of a compaction between two turns, and a wall time that is a lower bound may omit it.
 */
function summariesInWall({ wallAtLeast }: Summary, { truth, agent }: Recording): Span[] {
  const summaries = truth.summaries ?? []
  if (agent.logsAtTerminal?.compactionTime || !wallAtLeast) return summaries
  const turns = truth.runs.filter(run => truth.requests.some(request => contains(run, request)))
  return summaries.filter(summary => turns.some(turn => contains(turn, summary)))
}

/** An agent may leave a command running when it is interrupted. */
function interruptedWork({ truth, agent }: Recording): Span[] {
  const spans: Span[] = []
  for (const { interrupted } of truth.calls) {
    if (!interrupted) continue
    const { start, end } = spanOf(truth, interrupted)
    spans.push({ start, end: end + agent.toleranceMs })
  }
  return spans
}

/** No true work is idle, and no time in which the agent was not running is work. */
function wallFaults(summary: Summary, recording: Recording): string[] {
  const { truth } = recording
  const { wallMs, idleMs } = summary
  // Work that was stopped left no end in the log, or went on after the agent had given it up.
  const finished = truth.work.filter(work => work.exitCode !== null)
  const spans = [...truth.requests, ...finished, ...(truth.approvals ?? []), ...summariesInWall(summary, recording)]
  const workMs = coveredMs(spans)
  const gapMs = length(envelope(spans)) - workMs
  const runningMs = coveredMs([...truth.runs, ...interruptedWork(recording)])
  const faults: string[] = []
  if ((wallMs ?? 0) < workMs - ROUNDING_MS) {
    faults.push(`wall time: got ${wallMs} ms, truth ${workMs} ms of work`)
  }
  if ((wallMs ?? 0) > runningMs + ROUNDING_MS) {
    faults.push(`wall time: got ${wallMs} ms, truth ${runningMs} ms of running`)
  }
  if ((idleMs ?? 0) > gapMs + ROUNDING_MS) {
    faults.push(`idle time: got ${idleMs} ms, truth ${gapMs} ms with no work`)
  }
  return faults
}

/** A part of the wall time is never more than `most`. If the log times it, it is never less than `least`. */
interface TruePart {
  least: number
  most: number
  isLogged: boolean | undefined
}

function partFaults(what: string, got: number | null | undefined, { least, most, isLogged }: TruePart): string[] {
  const ms = got ?? 0
  const isShortEnough = ms <= most + ROUNDING_MS
  const isLongEnough = !isLogged || ms >= least - LATE_STAMP_MS
  if (isShortEnough && isLongEnough) return []
  return [`${what}: got ${got} ms, truth ${least} ms (up to ${most} ms)`]
}

/** The agent asks some time before its screen shows the question, so the wait may reach from the reply to the call's work. */
function longestApprovalWait({ within }: RecordedCall, truth: Truth): Span {
  const work = truth.work.find(({ start }) => start >= within.start)
  return { start: within.start, end: Math.min(within.end, work?.start ?? Infinity) }
}

function personFaults({ time }: Summary, { truth, agent }: Recording): string[] {
  const waits = truth.calls.filter(call => call.approval).map(call => longestApprovalWait(call, truth))
  return partFaults("the person's time", time?.person, {
    least: coveredMs(truth.approvals ?? []),
    most: coveredMs(waits),
    isLogged: agent.logsAtTerminal?.approvalTime,
  })
}

function compactionFaults({ time }: Summary, { truth, agent }: Recording): string[] {
  const summaries = truth.summaries ?? []
  const runs = truth.runs.filter(run => summaries.some(summary => contains(run, summary)))
  return partFaults("the compaction's time", time?.compaction, {
    least: coveredMs(summaries),
    most: coveredMs(runs),
    isLogged: agent.logsAtTerminal?.compactionTime,
  })
}

export function accountFaults({ summary }: Report, recording: Recording): string[] {
  return [
    ...wallFaults(summary, recording),
    ...personFaults(summary, recording),
    ...compactionFaults(summary, recording),
  ]
}
