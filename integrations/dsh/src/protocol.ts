// What the two halves say to each other.

/** When a call really ran, in epoch milliseconds. */
export interface Timing {
  callId: string
  start: number
  end: number
}

/** What a child's log begins with, which dsh does not give its client. The last two tell copied history from its own. */
export interface Header {
  id: string
  createdAt: number
  seedLength?: number
  isSeeded?: boolean
}

/** The call that started a child. */
export interface Link {
  callId: string
  child: Header
}

export interface Page<Kept> {
  records: Kept[]
  /** Where the next read starts. */
  cursor: number
  hasMore: boolean
  /** Why some of this session's records are missing, if any are known to be. */
  problem?: string
}

/** What the Node half says of one session, by the name of the question. */
export interface Answers {
  timings: Page<Timing>
  children: Page<Link>
  /** Of all its children, even those that began without the plugin. */
  headers: Header[]
}

export type Ask = <Name extends keyof Answers>(
  name: Name,
  request: { sessionId: string; cursor?: number },
) => Promise<Answers[Name]>

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
