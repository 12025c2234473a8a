// Moves the element on: starts the WebAssembly, mounts or frees the view, and gives the view the jobs that wait.
// The order of the inputs, and what a refusal means for those after it, are left to the loader.

import { messageOf } from '../errors.js'
import type { Snapshot } from '../snapshot.js'
import { applySnapshot } from './apply-snapshot.js'
import type { Backend, BackendLoader, View } from './backend.js'
import { SnapshotDiffer } from './changes.js'
import type { EventSender, SublaneEventMap } from './events.js'
import { JobQueue } from './job-queue.js'
import { type Job, replacesRun, settle } from './jobs.js'
import type { ViewHolder } from './view-holder.js'

type LoadField = SublaneEventMap['sublane-load']['detail']['field']

export class Controller {
  readonly #jobs = new JobQueue()
  readonly #differ = new SnapshotDiffer()
  #isInPage = false
  #isStartingWasm = false
  /** An `immutable` snapshot has been given, and its frame is not drawn yet. */
  #isDrawing = false

  constructor(
    private readonly loader: BackendLoader,
    private readonly holder: ViewHolder,
    private readonly events: EventSender,
    private readonly showFailure: (message: string) => void,
  ) {}

  /** The snapshot on show or about to be, if the run is one. */
  get snapshot(): Snapshot | null {
    const job = this.#jobs.latestRun()
    return job?.kind === 'snapshot' ? job.value : null
  }

  add(job: Job): void {
    if (replacesRun(job)) this.cancelDownloads()
    this.#jobs.add(job)
    this.#advance()
  }

  /** A download can take any time, so nothing waits for one that is no longer wanted. Its events go with it. */
  cancelDownloads(): void {
    this.holder.mounted?.stopDownload()
    for (const job of this.#jobs.takeFromFirstDownload()) {
      if (job.kind === 'export') this.#fail(job, new Error('The download that it waited for was stopped.'))
    }
  }

  enterPage(): void {
    this.#isInPage = true
    this.#advance()
  }

  leavePage(): void {
    if (!this.#isInPage) return
    this.#isInPage = false
    // The jobs are kept for the element's return, which may never come. Only an export must still give its text.
    for (const job of this.#jobs.all()) {
      if (job.kind !== 'export') settle(job)
    }
    this.#advance()
  }

  /** Takes the next step that the element's state calls for. */
  #advance(): void {
    // Out of the page, the WebAssembly is held only to answer a `load` or an `export`.
    if (!this.#isInPage && !this.#jobs.isAnyAwaited()) {
      this.#freeView()
      return
    }
    if (this.#isStartingWasm || this.holder.isRestoring) return
    const backend = this.loader.started
    const view = this.holder.mounted
    if (!backend) void this.#startWasm()
    else if (!view) void this.#mountView(backend)
    else this.#giveWaitingJobs(backend, view)
  }

  async #startWasm(): Promise<void> {
    this.#isStartingWasm = true
    try {
      await this.loader.start().finally(() => {
        this.#isStartingWasm = false
      })
    } catch (error) {
      this.showFailure(messageOf(error))
      this.events.fireError('wasm', error)
      for (const job of this.#jobs.takeWaiting()) settle(job, error)
      return
    }
    this.#advance()
  }

  async #mountView(backend: Backend): Promise<void> {
    const view = this.holder.mount(backend)
    if (this.holder.isRestoring) {
      const shownBefore = this.#jobs.takeLeadingDone()
      await Promise.all(shownBefore.map(job => this.#give(job, view)))
      if (this.#wasFreed(view)) return
    }
    this.holder.finishMount(view)
    this.#advance()
  }

  #freeView(): void {
    if (!this.holder.mounted) return
    this.holder.free()
    this.#differ.reset()
    this.#jobs.requeueGiven()
  }

  #wasFreed(view: View): boolean {
    return view !== this.holder.mounted
  }

  /** `immutable` snapshots are given at most once a frame, unless another kind of job waits with them. */
  #giveWaitingJobs(backend: Backend, view: View): void {
    if (this.#jobs.areOnlyImmutableWaiting()) {
      if (this.#isDrawing) return
      this.#isDrawing = true
      void backend.painted().then(() => {
        this.#isDrawing = false
        this.#advance()
      })
    }
    for (const job of this.#jobs.takeWaiting()) void this.#give(job, view)
  }

  /** A job that the element's removal cuts short is given again on its return. */
  async #give(job: Job, view: View): Promise<void> {
    this.#jobs.markGiven(job)
    try {
      const isApplied = await this.#apply(job, view)
      if (this.#wasFreed(view)) return
      if (!isApplied || job.kind === 'export' || job.kind === 'select') this.#jobs.dropGiven(job)
      else if (replacesRun(job)) await this.#acceptRun(job)
      job.isDone = true
      settle(job)
    } catch (error) {
      if (this.#wasFreed(view)) return
      this.#jobs.dropGiven(job)
      this.#fail(job, error)
    }
    if (!this.#isInPage) this.#advance()
  }

  /** Unless the job is an export, the result says whether it was applied. A refusal throws or rejects. */
  #apply(job: Job, view: View): Promise<unknown> | boolean | undefined {
    if (job.kind === 'snapshot') {
      applySnapshot(job, view, this.#differ)
      return view.settled().then(() => true)
    }
    if (job.kind === 'select') {
      view.select(job.callId, job.number)
      return true
    }
    return this.loader.started?.viewer?.applyJob(job, view)
  }

  /** Lets go of the run before, and fires `sublane-load` once the new one is first drawn. */
  async #acceptRun(job: Job): Promise<void> {
    this.#jobs.dropGivenBefore(job)
    if (job.isDone) return
    job.isDone = true
    await this.loader.started?.painted()
    const clearsRun = job.kind === 'snapshot' && !job.value
    if (!clearsRun) this.events.fire('sublane-load', { field: job.field as LoadField })
  }

  #fail(job: Job, error: unknown): void {
    this.events.fireError(job.field, error)
    settle(job, error)
  }
}
