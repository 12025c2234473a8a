// The type of a host's snapshot.

/**
 * A run as a host holds it. Times are epoch milliseconds.
 *
 * Entries are typed loosely so that a host's own types fit. Each is checked as it is read.
 */
export interface Snapshot {
  /** What is finished, in order, told apart by `kind`: `user`, `context`, `steering`, `assistant`, `tool-result`. */
  nodes: readonly object[]
  /** The reply that is streaming now. */
  partial?: object | null
  /** The model's own calls that have no result yet. */
  runningCalls?: readonly object[]
  /** A parent's `callId` to its sub-calls in start order, each a running call or a `tool-result`. */
  codeDispatches?: ReadonlyMap<string, readonly object[]> | Readonly<Record<string, readonly object[]>>
  /** The session is live. */
  running?: boolean
  /** Older history exists. */
  hasMore?: boolean
}
