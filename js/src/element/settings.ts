// The attributes that say how a run is shown.

import type { View } from './elements-wasm.js'
import type { Prices } from '../input.js'
import type { Setting } from './events.js'

const ALLOWED = {
  tab: [/^(trajectory|waterfall)$/, '"trajectory" or "waterfall"'],
  scale: [/^(dispatch|clock)$/, '"dispatch" or "clock"'],
  theme: [/^(light|dark)$/, '"light" or "dark"'],
  lang: [/^(en|zh)([-_]|$)/i, 'a tag for "en" or "zh"'],
} as const

interface Table {
  value: Prices | null
  json?: string
}

export class Settings {
  /** The last good value of each attribute. */
  readonly asked: Partial<Record<Setting, string>> = {}
  hasMore = false
  /** The user can change these two, so they are applied only when the host has set them anew. */
  readonly #unapplied = new Set<'tab' | 'scale'>()
  #last: Partial<Record<Setting, string>> = {}

  /** The table that was last accepted, and one that waits for the WebAssembly to check it. */
  #prices: Table = { value: null }
  #askedPrices?: Table

  get prices(): Table {
    return this.#askedPrices ?? this.#prices
  }

  askForPrices(table: Table): void {
    this.#askedPrices = table
  }

  /** Throws if the table that was asked for is refused. A new view is given the accepted one first. */
  applyPrices(view: View, isNew: boolean): void {
    const asked = this.#askedPrices
    this.#askedPrices = undefined
    if (isNew) view.setPrices(this.#prices.json)
    if (asked) view.setPrices(asked.json)
    this.#prices = asked ?? this.#prices
  }

  /** An empty value asks for the default. */
  set(name: Setting, value: string | null): void {
    const [pattern, wanted] = ALLOWED[name]
    if (value && !pattern.test(value)) throw new TypeError(`Expected ${wanted}, but got ${JSON.stringify(value)}.`)
    this.asked[name] = this.#last[name] = value || undefined
    if (name === 'tab' || name === 'scale') this.#unapplied.add(name)
  }

  /** The tab or scale on show, or that will be. */
  current(name: 'tab' | 'scale', view: View | undefined): string | undefined {
    return view && !this.#unapplied.has(name) ? view[name] : this.#last[name]
  }

  remember(view: View): void {
    this.#last = { tab: this.current('tab', view), scale: this.current('scale', view) }
  }

  applyLook(view: View): void {
    view.setLook(this.asked.theme, this.asked.lang, this.hasMore)
  }

  applyPlace(view: View): void {
    for (const name of this.#unapplied) view[name] = this.asked[name]
    this.#unapplied.clear()
  }
}
