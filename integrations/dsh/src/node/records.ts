// The kinds of record that are kept beside a log.

import type { ChildLink, CallTiming } from '../protocol.js'

export interface RecordKind<Item> {
  /** What messages call these records, at the start of a sentence. */
  name: string
  /** A line on disk may hold anything. */
  isValid(line: Partial<Item>): boolean
}

export const TIMINGS: RecordKind<CallTiming> = {
  name: 'Times',
  isValid: ({ callId, start, end }) => typeof callId === 'string' && Number.isFinite(start) && Number.isFinite(end),
}

export const LINKS: RecordKind<ChildLink> = {
  name: 'Links to subagents',
  isValid: ({ callId, child }) =>
    typeof callId === 'string' && typeof child?.id === 'string' && Number.isFinite(child.createdAt),
}
