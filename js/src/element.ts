// Defines <sublane-view>. Where there is no DOM, importing this does nothing.

import { Controller } from './element/controller.js'
import { EventSender, type Field, type Setting, type SublaneEventMap } from './element/events.js'
import { type Events, eventsJob, exportJob, type ExportKind, type Job, loadJob, snapshotJob } from './element/jobs.js'
import { Settings } from './element/settings.js'
import { announceMove, attachBox, showFailure } from './element/shadow.js'
import { ViewHolder } from './element/view-holder.js'
import { type Input, kindOf, type Prices } from './input.js'
import type { Snapshot } from './snapshot.js'

export type { Events, ExportKind, Field, Input, Prices, Snapshot, SublaneEventMap }
export type Tab = 'trajectory' | 'waterfall'
export type Scale = 'dispatch' | 'clock'
export type Theme = 'light' | 'dark'

const PROPERTIES = ['tab', 'scale', 'theme', 'hasMore', 'immutable', 'prices', 'src', 'snapshot'] as const
const ElementBase = globalThis.HTMLElement ?? (Object as unknown as typeof HTMLElement)

/** Shows one agent run as a Trajectory and a Waterfall. A wrong value fires `sublane-error` and changes nothing. */
export class SublaneView extends ElementBase {
  static readonly observedAttributes = ['src', 'tab', 'scale', 'theme', 'lang']

  readonly #box = attachBox(this)
  readonly #events = new EventSender(this)
  readonly #settings = new Settings()
  readonly #view = new ViewHolder(this.#box, this.#settings, this.#events)
  readonly #controller = new Controller(this.#view, this.#events, message => {
    showFailure(this.#box, message, this.lang || navigator.language)
  })

  /** The address of a log or a snapshot. */
  get src(): string {
    return this.getAttribute('src') ?? ''
  }
  set src(value: string | null | undefined) {
    this.#reflect('src', value)
  }

  /** The tab on show, which the user can change too. */
  get tab(): Tab {
    const tab = this.#settings.current('tab', this.#view.ready)
    return (tab ?? 'trajectory') as Tab
  }
  set tab(value: Tab | null | undefined) {
    this.#reflect('tab', value)
  }

  /** The Waterfall's scale, which the user can change too. Null until one is chosen. */
  get scale(): Scale | null {
    const scale = this.#settings.current('scale', this.#view.ready)
    return (scale ?? null) as Scale | null
  }
  set scale(value: Scale | null | undefined) {
    this.#reflect('scale', value)
  }

  /** Null follows the system. */
  get theme(): Theme | null {
    return (this.#settings.requested.theme ?? null) as Theme | null
  }
  set theme(value: Theme | null | undefined) {
    this.#reflect('theme', value)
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
    return this.#controller.snapshot
  }
  set snapshot(value: Snapshot | null | undefined) {
    const snapshot = value ?? null
    if (snapshot === null && !this.snapshot) return
    this.#addJob('snapshot', () => snapshotJob(snapshot, 'snapshot', { isImmutable: this.immutable }))
  }

  /** Older history exists: the view offers it, and fires `sublane-need-older`. */
  get hasMore(): boolean {
    return this.#settings.hasMore
  }
  set hasMore(value: boolean | null | undefined) {
    const hasMore = value ?? false
    if (typeof hasMore === 'boolean') {
      this.#settings.hasMore = hasMore
    } else {
      this.#events.fireError('hasMore', `Expected true or false, but got ${kindOf(value)}.`)
    }
    this.#view.applySettings()
  }

  /** Prices that go before the built-in list prices. */
  get prices(): Prices | null {
    return this.#settings.prices
  }
  set prices(value: Prices | null | undefined) {
    try {
      this.#settings.requestPrices(value ?? null)
    } catch (error) {
      this.#events.fireError('prices', error)
    }
    this.#view.applySettings()
  }

  /** Shows another run. Resolves once it is drawn, or the element is removed. A refusal also rejects. */
  load(input: Input): Promise<void> {
    const loaded = new Promise<void>((resolve, reject) => {
      const onSettled = (error?: unknown) => {
        if (error) reject(error)
        else resolve()
      }
      this.#addJob('load', () => ({ ...loadJob(input), onSettled }), reject)
    })
    // A host that listens for `sublane-error` need not catch as well.
    loaded.catch(() => undefined)
    return loaded
  }

  /** Adds live events after those so far. One seen before is skipped. */
  appendEvents(events: Events): void {
    this.#addJob('append', () => eventsJob('append', events))
  }

  /** Adds older events before those so far. The rows in view stay where they are. */
  prependEvents(events: Events): void {
    this.#addJob('prepend', () => eventsJob('prepend', events))
  }

  /** The run as text, once the inputs given so far are applied. A refusal also rejects. */
  export(kind: ExportKind): Promise<string> {
    const text = new Promise<string>((resolve, reject) => {
      // On success `resolve` has already been called, so the later `reject` does nothing.
      this.#addJob('export', () => ({ ...exportJob(kind, resolve), onSettled: reject }), reject)
    })
    text.catch(() => undefined)
    return text
  }

  protected connectedCallback(): void {
    this.#upgradeProperties()
    announceMove(this.#box)
    this.#controller.enterPage()
  }

  protected disconnectedCallback(): void {
    // An element that is only being moved is connected again by the next microtask.
    queueMicrotask(() => {
      if (!this.isConnected) this.#controller.leavePage()
    })
  }

  protected attributeChangedCallback(name: Setting | 'src', _old: string | null, value: string | null): void {
    if (name === 'src') this.#changeSource(value)
    else this.#changeSetting(name, value)
  }

  /** A value that was set before the element was defined hides the accessor of its name. */
  #upgradeProperties(): void {
    const hidden = PROPERTIES.filter(name => Object.hasOwn(this, name))
    for (const name of hidden) {
      const value: unknown = this[name]
      Reflect.deleteProperty(this, name)
      Reflect.set(this, name, value)
    }
  }

  #changeSource(address: string | null): void {
    if (address) this.#controller.add({ kind: 'address', field: 'src', address })
    else this.#controller.cancelDownloads()
  }

  #changeSetting(name: Setting, value: string | null): void {
    try {
      this.#settings.request(name, value)
    } catch (error) {
      this.#events.fireError(name, error)
      return
    }
    this.#view.applySettings()
  }

  #reflect(name: string, value: string | null | undefined): void {
    if (value === null || value === undefined) this.removeAttribute(name)
    else this.setAttribute(name, value)
  }

  /** `makeJob` throws if the host's value is wrong. */
  #addJob(field: Field, makeJob: () => Job | undefined, onRefusal?: (error: unknown) => void): void {
    try {
      const job = makeJob()
      if (job) this.#controller.add(job)
    } catch (error) {
      this.#events.fireError(field, error)
      if (field === 'load') this.#controller.add({ kind: 'refused', field })
      onRefusal?.(error)
    }
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'sublane-view': SublaneView
  }
  // The events bubble, so any element, the document or the window can listen.
  interface GlobalEventHandlersEventMap {
    'sublane-load': SublaneEventMap['sublane-load']
    'sublane-error': SublaneEventMap['sublane-error']
    'sublane-select': SublaneEventMap['sublane-select']
    'sublane-need-older': SublaneEventMap['sublane-need-older']
  }
}

if (globalThis.customElements && !customElements.get('sublane-view')) {
  customElements.define('sublane-view', SublaneView)
}
