// What an element needs of its WebAssembly module, and how that module is started.

import type { View } from '../../generated/sublane_views.js'
import type { Job } from './jobs.js'

/** Both modules have this class. */
export type { View }

export interface Backend {
  start(): Promise<void>
  mount(box: HTMLElement, onSelect: (row: string) => void, onNeedOlder: () => void): View
  /** Resolves once what has been given so far is drawn. */
  painted(): Promise<void>
  /** What only `<sublane-view>` can do. */
  viewer?: {
    setPrices(view: View, json: string | undefined): void
    /** Unless the job is an export, the result says whether it was applied. A refusal throws or rejects. */
    applyJob(job: Job, view: View): Promise<unknown> | boolean
  }
}

/** Loads and starts a backend once, for all the elements of its kind. */
export class BackendLoader {
  /** Undefined until `start` has succeeded. */
  started?: Backend

  constructor(private readonly load: () => Promise<Backend>) {}

  async start(): Promise<void> {
    const backend = await this.load()
    await backend.start()
    this.started = backend
  }
}
