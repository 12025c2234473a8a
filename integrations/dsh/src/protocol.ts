// What the two halves say to each other.

/** When a call really ran, in epoch milliseconds. */
export interface CallTiming {
  callId: string
  start: number
  end: number
}

/** What a child's log begins with, which dsh does not give its client. */
export interface ChildHeader {
  id: string
  createdAt: number
  /** With `isSeeded`, marks where the history copied from the parent ends and the child's own work begins. */
  seedLength?: number
  isSeeded?: boolean
}

/** The call that started a child. */
export interface ChildLink {
  callId: string
  child: ChildHeader
}

export interface RecordPage<Item> {
  records: Item[]
  /** Where the next read starts. */
  cursor: number
  hasMore: boolean
  /** Why some of this session's records are missing, if any are known to be. */
  problem?: string
}

/** What the Node half says of one session, by the name of the question. */
export interface Answers {
  timings: RecordPage<CallTiming>
  children: RecordPage<ChildLink>
  /** The headers of all the session's children, even those that began without the plugin. */
  headers: ChildHeader[]
}

export type Ask = <Name extends keyof Answers>(
  name: Name,
  request: { sessionId: string; cursor?: number },
) => Promise<Answers[Name]>

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
