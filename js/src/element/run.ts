// Gives a host's inputs to the WebAssembly in order, and keeps them, so that it can be freed and the run shown again.

import type * as Core from '../core.js'
import type { Row } from '../report.js'
import type { Snapshot } from '../snapshot.js'
import { type Field, type Fire, messageOf } from './events.js'
import type { Base, Job } from './jobs.js'
import { Settings } from './settings.js'

/** How many snapshots in a row may wait. The earlier ones matter only if the later are refused. */
const WAITING_SNAPSHOTS = 4

let core: typeof Core | undefined

async function startCore(): Promise<void> {
  const module = await import('../core.js')
  await module.start()
  core = module
}

export class Run {
  readonly settings = new Settings()
  #view?: Core.View
  #queue: Job[] = []
  #kept: { base?: Base; append: string[]; prepend: string[] } = { append: [], prepend: [] }
  #bookmark?: string
  #isInPage = false
  #state: 'idle' | 'starting' | 'restoring' | 'downloading' | 'opening' = 'idle'

  constructor(
    private readonly box: HTMLElement,
    private readonly fire: Fire,
    private readonly showFailure: (message: string) => void,
  ) {}

  /** The view, unless it is still on its way back to the user's place. */
  get view(): Core.View | undefined {
    return this.#state === 'restoring' ? undefined : this.#view
  }

  /** The snapshot on show or about to be, if the run is one. */
  get snapshot(): Snapshot | null {
    const base = this.#queue.findLast(replacesRun) ?? this.#kept.base
    return base?.kind === 'snapshot' ? base.value : null
  }

  refuse(field: Field, error: unknown): void {
    this.fire('sublane-error', { field, message: `${field}: ${messageOf(error).replace(`${field}: `, '')}` })
  }

  add(job: Job): void {
    if (replacesRun(job)) this.dropDownloads()
    const waiting = this.#queue.slice(-WAITING_SNAPSHOTS)
    if (waiting.length === WAITING_SNAPSHOTS && [...waiting, job].every(({ field }) => field === 'snapshot')) {
      this.#queue.splice(-WAITING_SNAPSHOTS, 1)
    }
    this.#queue.push(job)
    this.#advance()
  }

  /** A download can take any time, so nothing waits for one that is no longer wanted. Its events go with it. */
  dropDownloads(): void {
    const first = this.#queue.findIndex(job => job.kind === 'address')
    for (const job of first < 0 ? [] : this.#queue.splice(first)) {
      if (job.kind !== 'export') continue
      const error = new Error('The download that it waited for was stopped.')
      this.refuse(job.field, error)
      settle(job, error)
    }
    if (this.#state === 'downloading') this.#view?.stop()
  }

  applySettings(): void {
    if (this.#view) this.settings.applyLook(this.#view)
    if (this.view) this.settings.applyPlace(this.view)
  }

  enterPage(): void {
    this.#isInPage = true
    this.#advance()
  }

  leavePage(): void {
    if (!this.#isInPage) return
    this.#isInPage = false
    // These stay in the queue for the element's return, which may never come.
    for (const job of this.#queue) if (job.kind !== 'export') settle(job)
    this.#free()
    // An export is still owed its text.
    this.#advance()
  }

  #free(): void {
    if (!this.#view) return
    if (this.view) {
      this.#bookmark = this.view.bookmark()
      this.settings.remember(this.view)
    }
    this.#view.free()
    this.#view = undefined
    this.#state = 'idle'
  }

  /** Out of the page, the WebAssembly is held only to answer a `load` or an `export`. */
  #isWanted(): boolean {
    return this.#isInPage || this.#queue.some(job => job.settle)
  }

  #advance(): void {
    while (this.#state === 'idle') {
      const [job] = this.#queue
      if (!this.#isWanted()) return this.#free()
      if (!core) void this.#start()
      else if (!this.#view) void this.#mount(core)
      else if (job) void this.#perform(job, this.#view)
      else return
    }
  }

  async #start(): Promise<void> {
    this.#state = 'starting'
    try {
      await startCore()
    } catch (error) {
      this.#state = 'idle'
      this.showFailure(messageOf(error))
      this.refuse('wasm', error)
      for (const job of this.#queue.splice(0)) settle(job, error)
      return
    }
    this.#state = 'idle'
    this.#advance()
  }

  async #mount({ View }: typeof Core): Promise<void> {
    const view = (this.#view = new View(
      this.box,
      (row: string) => this.fire('sublane-select', JSON.parse(row) as Row | null),
      () => this.fire('sublane-need-older', null),
    ))
    this.settings.applyLook(view)
    const bookmark = this.#bookmark
    if (bookmark === undefined) return this.settings.applyPlace(view)
    this.#state = 'restoring'
    const { base, append, prepend } = this.#kept
    try {
      if (base?.kind === 'snapshot') view.setSnapshot(base.json, false)
      if (base?.kind === 'file') await view.open(base.blob, base.name)
      if (view !== this.#view) return
      if (prepend.length > 0) view.prepend(prepend.join(''))
      if (append.length > 0) view.append(append.join(''))
      await view.restore(bookmark)
    } catch (error) {
      // A file on disk may have changed since it was chosen.
      this.refuse(base?.field ?? 'append', error)
    }
    if (view !== this.#view) return
    this.#state = 'idle'
    this.settings.applyPlace(view)
    this.#advance()
  }

  /** A job stays at the head of the queue until it is done, so one that a removal cuts short is done again. */
  async #perform(job: Job, view: Core.View): Promise<void> {
    let next: Job | undefined
    try {
      if (job.kind === 'events') {
        view[job.field](job.lines)
        this.#kept[job.field][job.field === 'append' ? 'push' : 'unshift'](job.lines)
      } else if (job.kind === 'snapshot') {
        view.setSnapshot(job.json, job.field === 'load' || job.value === null)
        this.#accept(job, view)
      } else if (job.kind === 'export') {
        job.deliver(view.exportAs(job.as))
      } else if (job.kind === 'address') {
        this.#state = 'downloading'
        const blob = (await view.download(job.address)) as Blob | undefined
        next = blob && { kind: 'file', field: 'src', blob, name: job.address }
      } else {
        this.#state = 'opening'
        const isShown = (await view.open(job.blob, job.name)) as boolean
        if (isShown && view === this.#view) this.#accept(job, view)
        else if (view === this.#view) settle(job)
      }
    } catch (error) {
      if (view === this.#view) {
        this.refuse(job.field, error)
        settle(job, error)
      }
    }
    if (view !== this.#view) return
    if (this.#queue[0] === job) this.#queue.splice(0, 1, ...(next ? [next] : []))
    if (this.#state === 'idle') return
    this.#state = 'idle'
    this.#advance()
  }

  #accept(job: Job & Base, view: Core.View): void {
    this.#kept = { base: job, append: [], prepend: [] }
    // Another run starts on a scale of its own choosing, unless the host has named one.
    if (job.field !== 'snapshot' && this.settings.asked.scale) view.configure('scale', this.settings.asked.scale)
    void core?.painted().then(() => {
      if (job.kind === 'file' || job.value) this.fire('sublane-load', { field: job.field })
      settle(job)
    })
  }
}

function replacesRun(job: Job): boolean {
  return job.kind !== 'events' && job.kind !== 'export'
}

function settle(job: Job, error?: unknown): void {
  job.settle?.(error)
  job.settle = undefined
}
