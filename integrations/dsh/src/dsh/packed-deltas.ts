// Some versions of dsh send history with each run of streamed deltas packed into one row.

import type { LogEvent } from '../client/event-window.js'

interface PackedDeltas {
  turn: number
  step: number
  index: number
  /** The gaps between the deltas. */
  dt: number[]
  /** Absent for the deltas of a tool call's arguments, which the reply holds whole. */
  texts?: string[]
}

/** The events that a row stands for, so that each `seq` is there however dsh sent it. */
export function unpackDeltas(row: LogEvent): LogEvent[] {
  const kind = /^chunkrow\/(.+)-chunks$/.exec(row.type)?.[1]
  if (!kind) return [row]
  const { turn, step, index, dt, texts } = (row as LogEvent & { data: PackedDeltas }).data
  const gaps = [0, ...dt]
  const events = []
  let time = row.time
  for (const [position, gap] of gaps.entries()) {
    time += gap
    const chunk = { type: `${kind}-delta`, index, text: texts?.[position] }
    events.push({ type: 'assistant/chunk', seq: row.seq + position, time, data: { turn, step, chunk } })
  }
  return events
}
