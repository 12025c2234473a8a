// Turns a job into calls of the WebAssembly's view.

import { snapshotText } from '../input.js'
import type { SnapshotDiffer } from './changes.js'
import type { View } from './elements-wasm.js'
import { EMPTY_SNAPSHOT, type Job } from './jobs.js'

/** Unless the job is an export, the result says whether it was applied. A refusal throws or rejects. */
export function applyJob(job: Job, view: View, differ: SnapshotDiffer): Promise<unknown> | boolean {
  switch (job.kind) {
    case 'events': {
      const areOlder = job.field === 'prepend'
      return view.addEvents(job.lines, areOlder)
    }
    case 'snapshot':
      applySnapshot(job, view, differ)
      return view.settled().then(() => true)
    case 'file':
      return view.open(job.blob, job.name)
    case 'address':
      return view.download(job.address, (response: Response) => {
        void keepDownload(job, response.clone())
      })
    case 'export':
      return view.exportAs(job.exportKind).then(job.onText)
    case 'refused':
      view.refuseRun()
      return true
  }
}

/** Gives an `immutable` snapshot as a change from the last where that can be done, and any other whole. */
function applySnapshot({ json, value, field }: Job & { kind: 'snapshot' }, view: View, differ: SnapshotDiffer): void {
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

/** Makes the job a `file` job, so that an address is downloaded once. The loader reports a broken download. */
async function keepDownload(job: Job & { kind: 'address' }, response: Response): Promise<void> {
  const blob = await response.blob().catch(() => undefined)
  if (blob) Object.assign(job, { kind: 'file', blob, name: job.address })
}
