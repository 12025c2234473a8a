// What the two halves say to each other.

/** When a call really ran, in epoch milliseconds. */
export interface Timing {
  callId: string
  start: number
  end: number
}

export interface TimingPage {
  timings: Timing[]
  /** Where the next read starts. */
  cursor: number
  hasMore: boolean
  /** Why some of this session's times are missing, if any are known to be. */
  problem?: string
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
