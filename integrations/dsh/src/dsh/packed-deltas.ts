// Some versions of dsh send history with each run of streamed deltas packed into one row.

import type { LogEvent } from '../client/event-window.js'

interface Run {
  turn: number
  step: number
  index: number
  /** The gaps between the deltas. */
  dt: number[]
  /** A run of a tool call's arguments has none. The reply holds them whole. */
  texts?: string[]
}

/** The events that a row stands for, so that each `seq` is there however dsh sent it. */
export function unpack(row: LogEvent): LogEvent[] {
  const kind = /^chunkrow\/(.+)-chunks$/.exec(row.type)?.[1]
  if (!kind) return [row]
  const { turn, step, index, dt, texts } = (row as LogEvent & { data: Run }).data
  let { time } = row
  return [0, ...dt].map((gap, place) => ({
    type: 'assistant/chunk',
    seq: row.seq + place,
    time: (time += gap),
    data: { turn, step, chunk: { type: `${kind}-delta`, index, text: texts?.[place] } },
  }))
}
