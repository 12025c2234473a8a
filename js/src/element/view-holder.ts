// Mounts and frees the WebAssembly's view. A new view gets the settings, and the user's place in the one before.

import type { Row } from '../report.js'
import type { Backend, View } from './backend.js'
import type { EventSender } from './events.js'
import type { Settings } from './settings.js'

export class ViewHolder {
  #backend?: Backend
  #view?: View
  /** The user's place in the last view that was freed. */
  #bookmark?: string
  #isRestoring = false

  constructor(
    private readonly box: HTMLElement,
    private readonly settings: Settings,
    private readonly events: EventSender,
  ) {}

  get mounted(): View | undefined {
    return this.#view
  }

  /** The view is mounted, but has yet to show the run again and return to the bookmark. */
  get isRestoring(): boolean {
    return this.#isRestoring
  }

  /** The mounted view, unless it is still being restored. */
  get ready(): View | undefined {
    return this.#isRestoring ? undefined : this.#view
  }

  /** The caller must then give the view the earlier run if `isRestoring`, and call `finishMount`. */
  mount(backend: Backend): View {
    const onSelect = (row: string) => this.events.fire('sublane-select', JSON.parse(row) as Row | null)
    const onNeedOlder = () => this.events.fire('sublane-need-older', null)
    const view = backend.mount(this.box, onSelect, onNeedOlder)
    this.#backend = backend
    this.#view = view
    this.#applyLookAndPrices(view, { isNewView: true })
    view.scale = this.settings.requested.scale
    this.#isRestoring = this.#bookmark !== undefined
    return view
  }

  finishMount(view: View): void {
    if (this.#bookmark !== undefined) view.restore(this.#bookmark)
    this.#isRestoring = false
    this.settings.applyTabAndScale(view)
  }

  free(): void {
    if (this.ready) {
      this.#bookmark = this.ready.bookmark()
      this.settings.rememberTabAndScale(this.ready)
    }
    this.#view?.free()
    this.#view = undefined
    this.#isRestoring = false
  }

  applySettings(): void {
    if (this.mounted) this.#applyLookAndPrices(this.mounted, { isNewView: false })
    if (this.ready) this.settings.applyTabAndScale(this.ready)
  }

  #applyLookAndPrices(view: View, options: { isNewView: boolean }): void {
    this.settings.applyLook(view)
    try {
      this.settings.applyPrices(json => this.#backend?.viewer?.setPrices(view, json), options)
    } catch (error) {
      this.events.fireError('prices', error)
    }
  }
}
