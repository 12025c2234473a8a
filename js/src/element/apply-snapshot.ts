// Gives a host's snapshot to the WebAssembly's view.

import { snapshotText } from '../input.js'
import type { View } from './backend.js'
import type { SnapshotDiffer } from './changes.js'
import { EMPTY_SNAPSHOT, type Job } from './jobs.js'

/** Gives an `immutable` snapshot as a change from the last where that can be done, and any other whole. */
export function applySnapshot(
  { json, value, field }: Job & { kind: 'snapshot' },
  view: View,
  differ: SnapshotDiffer,
): void {
  let change: string | undefined
  try {
    if (value && json === undefined) change = differ.changeTo(value)
  } finally {
    // With no change to give, even because of an error, both sides must start afresh.
    if (change === undefined) {
      differ.reset()
      view.forgetEntries()
    }
  }
  if (change !== undefined) {
    view.changeSnapshot(change)
    return
  }
  const text = json ?? snapshotText(value ?? EMPTY_SNAPSHOT)
  const isAnotherRun = field === 'load' || value === null
  view.setSnapshot(text, isAnotherRun)
}
