// Compares a reported time with a true one.

import type { Span } from '../truth.js'
import type { Timed } from './report.js'

/** Stamps are whole milliseconds from different processes, so even a bound may be out by this much. */
export const ROUNDING_MS = 3
/** A start can be stamped just after it (Claude Code's requests were, by 6 ms), so an exact time may be this much too short. */
export const LATE_STAMP_MS = 20

/** The true length is known to be from `least` to `most`. */
export interface Length {
  least: number
  most: number
  /** The log has this time, so a bound will not do. */
  exact?: boolean
}

export const length = ({ start, end }: Span): number => end - start

/** Work timed from inside: the agent may take up to the tolerance more to start it and hear back. */
export const timedInside = (ms: number, toleranceMs: number): Length => ({ least: ms, most: ms + toleranceMs })

export function describe(timed: Partial<Timed>): string {
  if (timed.timing !== 'measured') return timed.timing ?? 'no timing'
  return `${timed.atMost ? 'at most' : timed.atLeast ? 'at least' : 'exactly'} ${timed.durationMs} ms`
}

/** Says what is false of a time. All of this work is in the logs with both its ends, so unknown is a fault too. */
export function timeFaults(what: string, timed: Partial<Timed>, { least, most, exact }: Length): string[] {
  if (exact && (timed.atMost || timed.atLeast))
    return [`${what}: got ${describe(timed)}, truth ${least} ms, which must be exact`]
  const ms = timed.durationMs
  const lowest = timed.atLeast ? 0 : least - (timed.atMost ? ROUNDING_MS : LATE_STAMP_MS)
  const highest = timed.atMost ? Infinity : most + ROUNDING_MS
  const holds = timed.timing === 'measured' && typeof ms === 'number' && ms >= lowest && ms <= highest
  if (holds && !(timed.atLeast && timed.atMost)) return []
  return [`${what}: got ${describe(timed)}, truth ${least} ms (up to ${most} ms)`]
}

export function envelope(spans: Span[]): Span {
  return { start: Math.min(...spans.map(span => span.start)), end: Math.max(...spans.map(span => span.end)) }
}

/** The time in which at least one of the spans is open. */
export function covered(spans: Span[]): number {
  let total = 0
  let reached = -Infinity
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    total += Math.max(0, end - Math.max(start, reached))
    reached = Math.max(reached, end)
  }
  return total
}
