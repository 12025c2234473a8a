// What all of Sublane's elements have: a snapshot, a selection, a look, and a life in the page.

import { kindOf } from '../input.js'
import type { Snapshot } from '../snapshot.js'
import type { BackendLoader } from './backend.js'
import { Controller } from './controller.js'
import { EventSender, type Field, type Setting } from './events.js'
import { type Job, selectJob, type SelectTarget, snapshotJob } from './jobs.js'
import { Settings } from './settings.js'
import { announceMove, attachBox, showFailure } from './shadow.js'
import { ViewHolder } from './view-holder.js'

export type Scale = 'dispatch' | 'clock'
export type Theme = 'light' | 'dark'

const ElementBase = globalThis.HTMLElement ?? (Object as unknown as typeof HTMLElement)

/** A wrong value fires `sublane-error` and changes nothing. */
export abstract class SublaneElement extends ElementBase {
  readonly #box = attachBox(this)
  /** @internal */
  protected readonly events = new EventSender(this)
  /** @internal */
  protected readonly settings = new Settings()
  /** @internal */
  protected readonly holder = new ViewHolder(this.#box, this.settings, this.events)
  /** @internal */
  protected readonly controller: Controller
  /** In the order in which they are applied if they were set before the element was defined. */
  readonly #propertyNames: readonly string[]

  /** @internal */
  protected constructor(loader: BackendLoader, ownPropertyNames: readonly string[]) {
    super()
    this.#propertyNames = ['theme', 'hasMore', 'immutable', ...ownPropertyNames, 'snapshot']
    this.controller = new Controller(loader, this.holder, this.events, message => {
      showFailure(this.#box, message, this.lang || navigator.language)
    })
  }

  /** Null follows the system. */
  get theme(): Theme | null {
    return (this.settings.requested.theme ?? null) as Theme | null
  }
  set theme(value: Theme | null | undefined) {
    this.reflect('theme', value)
  }

  /** The host promises that a changed entry of its snapshot is a new object. Only new objects are then read. */
  get immutable(): boolean {
    return this.hasAttribute('immutable')
  }
  set immutable(value: boolean | null | undefined) {
    // As with the attribute, an empty string means true.
    const isImmutable = Boolean(value) || (value as unknown) === ''
    this.toggleAttribute('immutable', isImmutable)
  }

  /** The run as the host holds it. Setting another keeps folds, selection and scroll position; null takes it away. */
  get snapshot(): Snapshot | null {
    return this.controller.snapshot
  }
  set snapshot(value: Snapshot | null | undefined) {
    const snapshot = value ?? null
    if (snapshot === null && !this.snapshot) return
    this.addJob('snapshot', () => snapshotJob(snapshot, 'snapshot', { isImmutable: this.immutable }))
  }

  /** Older history exists: the view offers it, and fires `sublane-need-older`. */
  get hasMore(): boolean {
    return this.settings.hasMore
  }
  set hasMore(value: boolean | null | undefined) {
    const hasMore = value ?? false
    if (typeof hasMore === 'boolean') {
      this.settings.hasMore = hasMore
    } else {
      this.events.fireError('hasMore', `Expected true or false, but got ${kindOf(value)}.`)
    }
    this.holder.applySettings()
  }

  /**
   * Selects a row by its call's id or by its number, unfolds what hides it, and scrolls to it. Null selects nothing.
   *
   * A row that the run does not have yet is selected when it arrives. No `sublane-select` is fired.
   */
  select(target: SelectTarget): void {
    this.addJob('select', () => selectJob(target))
  }

  protected connectedCallback(): void {
    this.#upgradeProperties()
    announceMove(this.#box)
    this.controller.enterPage()
  }

  protected disconnectedCallback(): void {
    // An element that is only being moved is connected again by the next microtask.
    queueMicrotask(() => {
      if (!this.isConnected) this.controller.leavePage()
    })
  }

  protected attributeChangedCallback(name: string, _old: string | null, value: string | null): void {
    try {
      this.settings.request(name as Setting, value)
    } catch (error) {
      this.events.fireError(name as Setting, error)
      return
    }
    this.holder.applySettings()
  }

  /** @internal The Waterfall's scale as it is on show. Null until one is chosen. */
  protected currentScale(): Scale | null {
    const scale = this.settings.current('scale', this.holder.ready)
    return (scale ?? null) as Scale | null
  }

  /** @internal */
  protected reflect(name: string, value: string | null | undefined): void {
    if (value === null || value === undefined) this.removeAttribute(name)
    else this.setAttribute(name, value)
  }

  /** @internal `makeJob` throws if the host's value is wrong. */
  protected addJob(field: Field, makeJob: () => Job | undefined, onRefusal?: (error: unknown) => void): void {
    try {
      const job = makeJob()
      if (job) this.controller.add(job)
    } catch (error) {
      this.events.fireError(field, error)
      if (field === 'load') this.controller.add({ kind: 'refused', field })
      onRefusal?.(error)
    }
  }

  /** A value that was set before the element was defined hides the accessor of its name. */
  #upgradeProperties(): void {
    const hidden = this.#propertyNames.filter(name => Object.hasOwn(this, name))
    for (const name of hidden) {
      const value: unknown = Reflect.get(this, name)
      Reflect.deleteProperty(this, name)
      Reflect.set(this, name, value)
    }
  }
}

/** Does nothing where there is no DOM, or if another copy of the package has defined the element. */
export function define(name: string, element: CustomElementConstructor): void {
  if (globalThis.customElements && !customElements.get(name)) customElements.define(name, element)
}
