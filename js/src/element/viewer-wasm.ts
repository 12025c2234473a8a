// The WebAssembly behind <sublane-view>, from crates/elements.

import * as wasm from '../../generated/sublane_viewer.js'
import { createStarter } from '../wasm.js'
import type { Backend, View } from './backend.js'
import type { Job } from './jobs.js'

/** Filled in by scripts/bundle.ts. */
declare const PACKED_VIEWER: string

export const viewer: Backend = {
  start: createStarter(PACKED_VIEWER, wasm.default),
  mount: wasm.mountViewer,
  painted: wasm.painted,
  viewer: { setPrices: wasm.setPrices, applyJob },
}

function applyJob(job: Job, view: View): Promise<unknown> | boolean {
  switch (job.kind) {
    case 'events': {
      const areOlder = job.field === 'prepend'
      return wasm.addEvents(view, job.lines, areOlder)
    }
    case 'file':
      return wasm.openFile(view, job.blob, job.name)
    case 'address':
      return wasm.download(view, job.address, (response: Response) => {
        void keepDownload(job, response.clone())
      })
    case 'export':
      return wasm.exportAs(view, job.exportKind, job.keepsSecrets).then(job.onText)
    case 'refused':
      view.refuseRun()
      return true
    default:
      return false
  }
}

/** Makes the job a `file` job, so that an address is downloaded once. The loader reports a broken download. */
async function keepDownload(job: Job & { kind: 'address' }, response: Response): Promise<void> {
  const blob = await response.blob().catch(() => undefined)
  if (blob) Object.assign(job, { kind: 'file', blob, name: job.address })
}
