// The kinds of record that are kept beside a log.

import type { Link, Timing } from '../protocol.js'

export interface Kind<Kept> {
  /** Begins a sentence. */
  name: string
  /** A line on disk may hold anything. */
  isWhole(line: Partial<Kept>): boolean
}

export const TIMINGS: Kind<Timing> = {
  name: 'Times',
  isWhole: ({ callId, start, end }) => typeof callId === 'string' && Number.isFinite(start) && Number.isFinite(end),
}

export const LINKS: Kind<Link> = {
  name: 'Links to subagents',
  isWhole: ({ callId, child }) =>
    typeof callId === 'string' && typeof child?.id === 'string' && Number.isFinite(child.createdAt),
}
