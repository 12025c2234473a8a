// Defines <sublane-view>. Where there is no DOM, importing this does nothing.

import type { Field, Fire, Setting, SublaneEventMap } from './element/events.js'
import { type Events, eventsJob, exportJob, type ExportKind, type Job, loadJob, snapshotJob } from './element/jobs.js'
import { Run } from './element/run.js'
import { announceMove, attachBox, showFailure } from './element/shadow.js'
import { type Input, kindOf, type Prices, pricesText } from './input.js'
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
  // Later, so that a listener never runs in the middle of a change, and one added just after it still hears.
  readonly #fire: Fire = (name, detail) =>
    queueMicrotask(() => this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true })))
  readonly #run = new Run(this.#box, this.#fire, message =>
    showFailure(this.#box, message, this.lang || navigator.language),
  )

  /** The address of a log or a snapshot. */
  get src(): string {
    return this.getAttribute('src') ?? ''
  }
  set src(value: string | null | undefined) {
    this.#reflect('src', value)
  }

  /** The tab on show, which the user can change too. */
  get tab(): Tab {
    return (this.#run.settings.current('tab', this.#run.view) ?? 'trajectory') as Tab
  }
  set tab(value: Tab | null | undefined) {
    this.#reflect('tab', value)
  }

  /** The Waterfall's scale, which the user can change too. Null until one is chosen. */
  get scale(): Scale | null {
    return (this.#run.settings.current('scale', this.#run.view) ?? null) as Scale | null
  }
  set scale(value: Scale | null | undefined) {
    this.#reflect('scale', value)
  }

  /** Null follows the system. */
  get theme(): Theme | null {
    return (this.#run.settings.asked.theme ?? null) as Theme | null
  }
  set theme(value: Theme | null | undefined) {
    this.#reflect('theme', value)
  }

  /** The host promises that a changed entry of its snapshot is a new object. Only new objects are then read. */
  get immutable(): boolean {
    return this.hasAttribute('immutable')
  }

  set immutable(value: boolean | null | undefined) {
    this.toggleAttribute('immutable', Boolean(value) || (value as unknown) === '')
  }

  /** The run as the host holds it. Setting another keeps folds, selection and scroll position; null takes it away. */
  get snapshot(): Snapshot | null {
    return this.#run.snapshot
  }
  set snapshot(value: Snapshot | null | undefined) {
    const snapshot = value ?? null
    if (snapshot !== null || this.snapshot)
      this.#add('snapshot', () => snapshotJob(snapshot, 'snapshot', this.immutable))
  }

  /** Older history exists: the view offers it, and fires `sublane-need-older`. */
  get hasMore(): boolean {
    return this.#run.settings.hasMore
  }
  set hasMore(value: boolean | null | undefined) {
    const hasMore = value ?? false
    if (typeof hasMore === 'boolean') this.#run.settings.hasMore = hasMore
    else this.#run.refuse('hasMore', `Expected true or false, but got ${kindOf(value)}.`)
    this.#run.applySettings()
  }

  /** Prices that go before the built-in list prices. */
  get prices(): Prices | null {
    return this.#run.settings.prices.value
  }

  set prices(value: Prices | null | undefined) {
    try {
      this.#run.settings.askForPrices({
        value: value ?? null,
        json: value === null || value === undefined ? undefined : pricesText(value),
      })
    } catch (error) {
      this.#run.refuse('prices', error)
    }
    this.#run.applySettings()
  }

  /** Shows another run. Resolves once it is drawn, or the element is removed. A refusal also rejects. */
  load(input: Input): Promise<void> {
    const loaded = new Promise<void>((resolve, reject) => {
      const settle = (error?: unknown) => (error ? reject(error) : resolve())
      this.#add('load', () => ({ ...loadJob(input), settle }), reject)
    })
    // A host that listens for `sublane-error` need not catch as well.
    loaded.catch(() => undefined)
    return loaded
  }

  /** Adds live events after those so far. One seen before is skipped. */
  appendEvents(events: Events): void {
    this.#add('append', () => eventsJob('append', events))
  }

  /** Adds older events before those so far. The rows in view stay where they are. */
  prependEvents(events: Events): void {
    this.#add('prepend', () => eventsJob('prepend', events))
  }

  /** The run as text, once the inputs given so far are applied. A refusal also rejects. */
  export(kind: ExportKind): Promise<string> {
    const text = new Promise<string>((resolve, reject) => {
      this.#add('export', () => ({ ...exportJob(kind, resolve), settle: reject }), reject)
    })
    text.catch(() => undefined)
    return text
  }

  protected connectedCallback(): void {
    // A value set before the element was defined hides the accessor of its name.
    for (const name of PROPERTIES.filter(name => Object.hasOwn(this, name))) {
      const value: unknown = this[name]
      Reflect.deleteProperty(this, name)
      Reflect.set(this, name, value)
    }
    announceMove(this.#box)
    this.#run.enterPage()
  }

  protected disconnectedCallback(): void {
    // An element that is only being moved is back by then.
    queueMicrotask(() => this.isConnected || this.#run.leavePage())
  }

  protected attributeChangedCallback(name: Setting | 'src', _old: string | null, value: string | null): void {
    if (name === 'src')
      return value ? this.#run.add({ kind: 'address', field: 'src', address: value }) : this.#run.dropDownloads()
    try {
      this.#run.settings.set(name, value)
    } catch (error) {
      return this.#run.refuse(name, error)
    }
    this.#run.applySettings()
  }

  #reflect(name: string, value: string | null | undefined): void {
    if (value === null || value === undefined) this.removeAttribute(name)
    else this.setAttribute(name, value)
  }

  #add(field: Field, makeJob: () => Job | undefined, onRefusal?: (error: unknown) => void): void {
    try {
      const job = makeJob()
      if (job) this.#run.add(job)
    } catch (error) {
      this.#run.refuse(field, error)
      if (field === 'load') this.#run.add({ kind: 'refused', field })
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

if (globalThis.customElements && !customElements.get('sublane-view')) customElements.define('sublane-view', SublaneView)
