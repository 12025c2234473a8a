// Defines <sublane-view>. Where there is no DOM, importing this does nothing.

import { BackendLoader } from './element/backend.js'
import { define, type Scale, SublaneElement, type Theme } from './element/base.js'
import type { Field, SublaneEventMap } from './element/events.js'
import { type Events, eventsJob, exportJob, type ExportKind, loadJob, type SelectTarget } from './element/jobs.js'
import type { Input, Prices } from './input.js'
import type { Snapshot } from './snapshot.js'

export type { Events, ExportKind, Field, Input, Prices, Scale, SelectTarget, Snapshot, SublaneEventMap, Theme }
export type Tab = 'trajectory' | 'waterfall' | 'profile'

const loader = new BackendLoader(async () => (await import('./element/viewer-wasm.js')).viewer)

/** Shows one agent run as a Trajectory and a Waterfall, with a toolbar and panels. */
export class SublaneView extends SublaneElement {
  static readonly observedAttributes = ['src', 'tab', 'scale', 'theme', 'lang']

  constructor() {
    super(loader, ['tab', 'scale', 'prices', 'src'])
  }

  /** The address of a log or a snapshot. */
  get src(): string {
    return this.getAttribute('src') ?? ''
  }
  set src(value: string | null | undefined) {
    this.reflect('src', value)
  }

  /** The tab on show, which the user can change too. */
  get tab(): Tab {
    const tab = this.settings.current('tab', this.holder.ready)
    return (tab ?? 'trajectory') as Tab
  }
  set tab(value: Tab | null | undefined) {
    this.reflect('tab', value)
  }

  /** The Waterfall's scale, which the user can change too. Null until one is chosen. */
  get scale(): Scale | null {
    return this.currentScale()
  }
  set scale(value: Scale | null | undefined) {
    this.reflect('scale', value)
  }

  /** Prices that go before the built-in list prices. */
  get prices(): Prices | null {
    return this.settings.prices
  }
  set prices(value: Prices | null | undefined) {
    try {
      this.settings.requestPrices(value ?? null)
    } catch (error) {
      this.events.fireError('prices', error)
    }
    this.holder.applySettings()
  }

  /** Shows another run. Resolves once it is drawn, or the element is removed. A refusal also rejects. */
  load(input: Input): Promise<void> {
    const loaded = new Promise<void>((resolve, reject) => {
      const onSettled = (error?: unknown) => {
        if (error) reject(error)
        else resolve()
      }
      this.addJob('load', () => ({ ...loadJob(input), onSettled }), reject)
    })
    // A host that listens for `sublane-error` need not catch as well.
    loaded.catch(() => undefined)
    return loaded
  }

  /** Adds live events after those so far. One seen before is skipped. */
  appendEvents(events: Events): void {
    this.addJob('append', () => eventsJob('append', events))
  }

  /** Adds older events before those so far. The rows in view stay where they are. */
  prependEvents(events: Events): void {
    this.addJob('prepend', () => eventsJob('prepend', events))
  }

  /** The run as text with its secrets masked, once the inputs given so far are applied. A refusal also rejects. */
  export(kind: ExportKind, options?: { keepSecrets?: boolean }): Promise<string> {
    const keepsSecrets = options?.keepSecrets === true
    const text = new Promise<string>((resolve, reject) => {
      // On success `resolve` has already been called, so the later `reject` does nothing.
      this.addJob('export', () => ({ ...exportJob(kind, keepsSecrets, resolve), onSettled: reject }), reject)
    })
    text.catch(() => undefined)
    return text
  }

  protected override attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (name !== 'src') super.attributeChangedCallback(name, old, value)
    else if (value) this.controller.add({ kind: 'address', field: 'src', address: value })
    else this.controller.cancelDownloads()
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'sublane-view': SublaneView
  }
}

define('sublane-view', SublaneView)
