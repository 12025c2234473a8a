// The attributes and properties that say how a run is shown.

import { type Prices, pricesText } from '../input.js'
import type { View } from './backend.js'
import type { Setting } from './events.js'

const ALLOWED: Record<Setting, { pattern: RegExp; description: string }> = {
  tab: { pattern: /^(trajectory|waterfall|profile)$/, description: '"trajectory", "waterfall" or "profile"' },
  scale: { pattern: /^(dispatch|clock)$/, description: '"dispatch" or "clock"' },
  theme: { pattern: /^(light|dark)$/, description: '"light" or "dark"' },
  lang: { pattern: /^(en|zh)([-_]|$)/i, description: 'a tag for "en" or "zh"' },
}

/** The settings that the user can change too. */
type UserSetting = 'tab' | 'scale'

interface PricesSetting {
  value: Prices | null
  json?: string
}

export class Settings {
  /** The last good value of each attribute. */
  readonly requested: Partial<Record<Setting, string>> = {}
  hasMore = false
  /** So as not to undo the user's choice, the tab and scale are applied only when the host has set them anew. */
  readonly #unapplied = new Set<UserSetting>()
  /** The tab and scale that the host last set, or that the last view showed. */
  #lastKnown: Partial<Record<UserSetting, string>> = {}
  #acceptedPrices: PricesSetting = { value: null }
  /** Prices that wait for the WebAssembly to check them. */
  #uncheckedPrices?: PricesSetting

  get prices(): Prices | null {
    return (this.#uncheckedPrices ?? this.#acceptedPrices).value
  }

  /** Throws if the prices cannot be written as JSON. */
  requestPrices(value: Prices | null): void {
    const json = value === null ? undefined : pricesText(value)
    this.#uncheckedPrices = { value, json }
  }

  /** Throws if the value is not allowed. An empty value asks for the default. */
  request(name: Setting, text: string | null): void {
    const value = text || undefined
    const { pattern, description } = ALLOWED[name]
    if (value && !pattern.test(value)) throw new TypeError(`Expected ${description}, but got ${JSON.stringify(value)}.`)
    this.requested[name] = value
    if (name === 'tab' || name === 'scale') {
      this.#lastKnown[name] = value
      this.#unapplied.add(name)
    }
  }

  /** The tab or scale on show, or that will be. */
  current(name: UserSetting, view: View | undefined): string | undefined {
    if (view && !this.#unapplied.has(name)) return view[name]
    return this.#lastKnown[name]
  }

  rememberTabAndScale(view: View): void {
    this.#lastKnown = { tab: this.current('tab', view), scale: this.current('scale', view) }
  }

  applyTabAndScale(view: View): void {
    for (const name of this.#unapplied) view[name] = this.requested[name]
    this.#unapplied.clear()
  }

  applyLook(view: View): void {
    view.setLook(this.requested.theme, this.requested.lang, this.hasMore)
  }

  /** Throws if the requested prices are refused. A new view is given the accepted ones first. */
  applyPrices(setPrices: (json?: string) => void, { isNewView }: { isNewView: boolean }): void {
    const unchecked = this.#uncheckedPrices
    this.#uncheckedPrices = undefined
    if (isNewView) setPrices(this.#acceptedPrices.json)
    if (!unchecked) return
    setPrices(unchecked.json)
    this.#acceptedPrices = unchecked
  }
}
