// The lines of a file of times. crates/core/src/read/recorded reads them.

import type { Interval } from './otlp.js'

export const TIMES_HEADER = JSON.stringify({ format: 'sublane-times', version: 1 })

/** What could be a sentence or an address is no id, and is never saved. */
const ID = /^[\w.:|=+-]{1,200}$/
const DECIMALS = 3
/** Nobody answers a question sooner than this, so a shorter wait for permission was a rule's. */
const QUICKEST_ANSWER_MS = 300

type Id = string | undefined

export interface RecordedTime extends Interval {
  type: 'call' | 'approval' | 'hook' | 'request'
  callId?: Id
  sessionId?: Id
  responseId?: Id
  firstToken?: number | undefined
  failed?: boolean
  /** The agent's span is looser than the work. */
  atMost?: boolean
}

export function isId(text: Id): text is string {
  return text !== undefined && ID.test(text)
}

/** Only the fields that are named here are saved. Undefined if the time lacks its id, or is no time. */
export function lineOf(time: RecordedTime): string | undefined {
  const { type, start, end } = time
  const isOfCall = type === 'call' || type === 'approval'
  const hasIds =
    isId(isOfCall ? time.callId : time.sessionId) && (time.responseId === undefined || isId(time.responseId))
  if (!hasIds || !(start > 0 && start <= end)) return undefined
  if (type === 'approval' && end - start < QUICKEST_ANSWER_MS) return undefined
  return JSON.stringify({
    type,
    callId: isOfCall ? time.callId : undefined,
    sessionId: isOfCall ? undefined : time.sessionId,
    responseId: time.responseId,
    start: rounded(start),
    firstToken: time.firstToken ? rounded(time.firstToken) : undefined,
    end: rounded(end),
    failed: time.failed || undefined,
    atMost: time.atMost || undefined,
  })
}

function rounded(milliseconds: number): number {
  return Number(milliseconds.toFixed(DECIMALS))
}
