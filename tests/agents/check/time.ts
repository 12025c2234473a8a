// Compares a reported time with a true one.

import type { Span } from '../truth.js'
import type { ReportedTime } from './report.js'

/** Stamps are whole milliseconds from different processes, so even a bound may be out by this much. */
export const ROUNDING_MS = 3
/** A start can be stamped late (Claude Code's requests were, by 6 ms), so an exact time may be this much too short. */
export const LATE_STAMP_MS = 20

/** The true length is known to be from `least` to `most`. */
export interface TrueLength {
  least: number
  most: number
  /** The log has this time, so a bound will not do. */
  exact?: boolean
}

export const length = ({ start, end }: Span): number => end - start

/** For work that timed itself. The agent may take up to the tolerance more, to start it and get its result. */
export function lengthWithTolerance(span: Span, toleranceMs: number): TrueLength {
  return { least: length(span), most: length(span) + toleranceMs }
}

export function describeTime({ timing, durationMs, atMost, atLeast }: Partial<ReportedTime>): string {
  if (timing !== 'measured') return timing ?? 'no timing'
  if (atMost) return `at most ${durationMs} ms`
  if (atLeast) return `at least ${durationMs} ms`
  return `exactly ${durationMs} ms`
}

function isTrueTime(time: Partial<ReportedTime>, { least, most }: TrueLength): boolean {
  const { timing, durationMs, atMost, atLeast } = time
  if (timing !== 'measured' || typeof durationMs !== 'number') return false
  if (atLeast && atMost) return false
  if (atMost) return durationMs >= least - ROUNDING_MS
  const lowest = atLeast ? 0 : least - LATE_STAMP_MS
  return durationMs >= lowest && durationMs <= most + ROUNDING_MS
}

/** Says what is false of a time. All of this work is in the logs with both its ends, so unknown is a fault too. */
export function timeFaults(what: string, time: Partial<ReportedTime>, trueLength: TrueLength): string[] {
  const { least, most, exact } = trueLength
  const isBound = time.atMost || time.atLeast
  if (exact && isBound) return [`${what}: got ${describeTime(time)}, truth ${least} ms, which must be exact`]
  if (isTrueTime(time, trueLength)) return []
  return [`${what}: got ${describeTime(time)}, truth ${least} ms (up to ${most} ms)`]
}

/** From the first start to the last end. */
export function envelope(spans: Span[]): Span {
  const start = Math.min(...spans.map(span => span.start))
  const end = Math.max(...spans.map(span => span.end))
  return { start, end }
}

/** The time in which at least one of the spans is open. */
export function coveredMs(spans: Span[]): number {
  let total = 0
  let countedUntil = -Infinity
  for (const { start, end } of spans.toSorted((first, second) => first.start - second.start)) {
    const uncountedStart = Math.max(start, countedUntil)
    total += Math.max(0, end - uncountedStart)
    countedUntil = Math.max(countedUntil, end)
  }
  return total
}
