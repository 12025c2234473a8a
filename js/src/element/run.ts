// Keeps a host's inputs: until the WebAssembly has started, and so that it can be freed and the run shown again.
// Their order, and what a refusal means for those after it, are the loader's business.

import type * as Wasm from './elements-wasm.js'
import type { Row } from '../report.js'
import { snapshotText } from '../input.js'
import type { Snapshot } from '../snapshot.js'
import { Changes } from './changes.js'
import { type Field, type Fire, messageOf } from './events.js'
import type { Job } from './jobs.js'
import { Settings } from './settings.js'

/** How many snapshots in a row may wait. The earlier ones matter only if the later are refused. */
const WAITING_SNAPSHOTS = 4

let wasm: typeof Wasm | undefined

async function startWasm(): Promise<void> {
  const module = await import('./elements-wasm.js')
  await module.start()
  wasm = module
}

export class Run {
  readonly settings = new Settings()
  #view?: Wasm.View
  /** Since the last run that was accepted: those that the view has been given, and those that it has not. */
  #given: Job[] = []
  #waiting: Job[] = []
  #bookmark?: string
  #isInPage = false
  #isPreparing = false
  readonly #changes = new Changes()
  /** An `immutable` snapshot has been given, and its frame is not drawn yet. */
  #isDrawing = false

  constructor(
    private readonly box: HTMLElement,
    private readonly fire: Fire,
    private readonly showFailure: (message: string) => void,
  ) {}

  /** The view, unless it is still on its way back to the user's place. */
  get view(): Wasm.View | undefined {
    return this.#isPreparing ? undefined : this.#view
  }

  /** The snapshot on show or about to be, if the run is one. */
  get snapshot(): Snapshot | null {
    const base = this.#waiting.findLast(replacesRun) ?? this.#given.findLast(replacesRun)
    return base?.kind === 'snapshot' ? base.value : null
  }

  refuse(field: Field, error: unknown): void {
    this.fire('sublane-error', { field, message: `${field}: ${messageOf(error).replace(`${field}: `, '')}` })
  }

  add(job: Job): void {
    if (replacesRun(job)) this.dropDownloads()
    const last = this.#waiting.slice(-WAITING_SNAPSHOTS)
    if (last.length === WAITING_SNAPSHOTS && [...last, job].every(({ field }) => field === 'snapshot')) {
      this.#waiting.splice(-WAITING_SNAPSHOTS, 1)
    }
    this.#waiting.push(job)
    this.#advance()
  }

  /** A download can take any time, so nothing waits for one that is no longer wanted. Its events go with it. */
  dropDownloads(): void {
    this.#view?.stopDownload()
    const first = this.#waiting.findIndex(job => job.kind === 'address' && !job.isDone)
    for (const job of first < 0 ? [] : this.#waiting.splice(first)) {
      if (job.kind === 'export') this.#fail(job, new Error('The download that it waited for was stopped.'))
    }
  }

  applySettings(): void {
    if (this.#view) this.#applyLook(this.#view, false)
    if (this.view) this.settings.applyPlace(this.view)
  }

  #applyLook(view: Wasm.View, isNew: boolean): void {
    this.settings.applyLook(view)
    try {
      this.settings.applyPrices(view, isNew)
    } catch (error) {
      this.refuse('prices', error)
    }
  }

  enterPage(): void {
    this.#isInPage = true
    this.#advance()
  }

  leavePage(): void {
    if (!this.#isInPage) return
    this.#isInPage = false
    // These are kept for the element's return, which may never come. An export is still owed its text.
    for (const job of [...this.#given, ...this.#waiting]) if (job.kind !== 'export') settle(job)
    this.#advance()
  }

  #free(): void {
    if (!this.#view) return
    if (this.view) {
      this.#bookmark = this.view.bookmark()
      this.settings.remember(this.view)
    }
    this.#view.free()
    this.#changes.forget()
    this.#view = undefined
    this.#isPreparing = false
    this.#waiting = [...this.#given.splice(0), ...this.#waiting]
  }

  #advance(): void {
    // Out of the page, the WebAssembly is held only to answer a `load` or an `export`.
    if (!this.#isInPage && ![...this.#given, ...this.#waiting].some(job => job.settle)) return this.#free()
    if (this.#isPreparing) return
    if (!wasm) return void this.#start()
    if (!this.#view) return void this.#mount(wasm)
    if (this.#waiting.length > 0 && this.#waiting.every(isImmutable)) {
      if (this.#isDrawing) return
      this.#isDrawing = true
      void wasm.painted().then(() => {
        this.#isDrawing = false
        this.#advance()
      })
    }
    for (const job of this.#waiting.splice(0)) void this.#give(job, this.#view)
  }

  async #start(): Promise<void> {
    this.#isPreparing = true
    try {
      await startWasm().finally(() => (this.#isPreparing = false))
    } catch (error) {
      this.showFailure(messageOf(error))
      this.refuse('wasm', error)
      for (const job of this.#waiting.splice(0)) settle(job, error)
      return
    }
    this.#advance()
  }

  async #mount({ View }: typeof Wasm): Promise<void> {
    const view = (this.#view = new View(
      this.box,
      (row: string) => this.fire('sublane-select', JSON.parse(row) as Row | null),
      () => this.fire('sublane-need-older', null),
    ))
    this.#applyLook(view, true)
    view.scale = this.settings.asked.scale
    if (this.#bookmark !== undefined) {
      this.#isPreparing = true
      const shown = this.#waiting.splice(
        0,
        [...this.#waiting, undefined].findIndex(job => !job?.isDone),
      )
      await Promise.all(shown.map(job => this.#give(job, view)))
      if (view !== this.#view) return
      view.restore(this.#bookmark)
      this.#isPreparing = false
    }
    this.settings.applyPlace(view)
    this.#advance()
  }

  /** A job that a removal cuts short is given again on the element's return. */
  async #give(job: Job, view: Wasm.View): Promise<void> {
    this.#given.push(job)
    try {
      const isApplied = await this.#apply(job, view)
      if (view !== this.#view) return
      if (!isApplied || job.kind === 'export') this.#forget(job)
      else if (replacesRun(job)) await this.#accept(job)
      job.isDone = true
      settle(job)
    } catch (error) {
      if (view !== this.#view) return
      this.#forget(job)
      this.#fail(job, error)
    }
    if (!this.#isInPage) this.#advance()
  }

  #apply(job: Job, view: Wasm.View): Promise<unknown> | boolean {
    switch (job.kind) {
      case 'events':
        return view.addEvents(job.lines, job.field === 'prepend')
      case 'snapshot':
        this.#setSnapshot(job, view)
        return view.settled().then(() => true)
      case 'file':
        return view.open(job.blob, job.name)
      case 'address':
        return view.download(job.address, (response: Response) => void keepDownload(job, response.clone()))
      case 'export':
        return view.exportAs(job.as).then(job.deliver)
      case 'refused':
        view.refuseRun()
        return true
    }
  }

  #setSnapshot({ json, value, field }: Job & { kind: 'snapshot' }, view: Wasm.View): void {
    let change: string | undefined
    try {
      change = value && json === undefined ? this.#changes.to(value) : undefined
    } finally {
      if (change === undefined) {
        this.#changes.forget()
        view.forgetEntries()
      }
    }
    if (change !== undefined) view.changeSnapshot(change)
    else view.setSnapshot(json ?? snapshotText(value ?? { nodes: [] }), field === 'load' || value === null)
  }

  async #accept(job: Job): Promise<void> {
    const earlier = this.#given.splice(0, this.#given.indexOf(job))
    this.#given.unshift(...earlier.filter(({ kind }) => kind === 'export'))
    if (job.isDone) return
    job.isDone = true
    await wasm?.painted()
    if (job.kind !== 'snapshot' || job.value)
      this.fire('sublane-load', { field: job.field as 'src' | 'snapshot' | 'load' })
  }

  /** A run that was refused leaves a mark, so that the events after it mean the same when they are given again. */
  #forget(job: Job): void {
    const marks: Job[] =
      job.field === 'src' || job.field === 'load' ? [{ kind: 'refused', field: job.field, isDone: true }] : []
    if (this.#given.includes(job)) this.#given.splice(this.#given.indexOf(job), 1, ...marks)
  }

  #fail(job: Job, error: unknown): void {
    this.refuse(job.field, error)
    settle(job, error)
  }
}

const isImmutable = (job: Job): boolean => job.kind === 'snapshot' && job.json === undefined

function replacesRun({ kind }: Job): boolean {
  return kind === 'snapshot' || kind === 'file' || kind === 'address'
}

/** An address is downloaded once. If that breaks off, the loader says so. */
async function keepDownload(job: Job & { kind: 'address' }, response: Response): Promise<void> {
  const blob = await response.blob().catch(() => undefined)
  if (blob) Object.assign(job, { kind: 'file', blob, name: job.address })
}

function settle(job: Job, error?: unknown): void {
  job.settle?.(error)
  job.settle = undefined
}
