// A panel is one session's view. It outlives the tab, which dsh unmounts whenever another is chosen.

import type { SublaneView } from '../../../../js/src/element.js'
import { DARK_ATTRIBUTE, type Locale } from '../dsh/client.js'
import { Family } from './family.js'
import { Feed } from './feed.js'
import type { Host } from './host.js'
import { Notices } from './notices.js'

const VIEW_STYLE = `
  flex: 1 1 0; height: auto; min-height: 0;
  --sublane-background: var(--dsw-alias-bg-base);
  --sublane-surface: var(--dsw-alias-bg-module-platform);
  --sublane-border: var(--dsw-alias-border-l2);
  --sublane-text: var(--dsw-alias-label-primary);
  --sublane-muted: var(--dsw-alias-label-secondary);
  --sublane-font: var(--dsw-font-family);`

const NOTICE_STYLE =
  'margin: 0; padding: 8px 16px; font-size: 13px; white-space: pre-line; color: var(--dsw-alias-label-primary)'

export function createNotice(text = ''): HTMLElement {
  const notice = document.createElement('p')
  notice.setAttribute('role', 'alert')
  notice.style.cssText = NOTICE_STYLE
  notice.textContent = text
  return notice
}

export class Panel {
  #view!: SublaneView
  #feed!: Feed
  #family!: Family
  #notices!: Notices
  readonly #noticeElement = createNotice()

  constructor(
    private readonly sessionId: string,
    private readonly host: Host,
    private readonly locale: Locale,
  ) {
    this.#createView()
  }

  /** Shows the session in `parent` until the returned function is called. Meanwhile the host keeps the events. */
  show(parent: HTMLElement): () => void {
    const session = this.host.session(this.sessionId)
    let stopFollowing = this.#family.follow()
    const update = () => {
      if (!this.#feed.canFollow(session.state().events)) {
        stopFollowing()
        this.#replaceView()
        stopFollowing = this.#family.follow()
      }
      const newEvents = this.#feed.update(session)
      void this.#family.root.readAfter(newEvents)
      this.#family.showSince(this.#feed.shownSince)
    }
    const loadOlder = () => {
      void this.#feed.loadOlder(session)
    }
    const themeObserver = new MutationObserver(() => this.#updateAppearance())
    themeObserver.observe(document.body, { attributeFilter: [DARK_ATTRIBUTE] })
    const unsubscribeFromSession = session.subscribe(update)
    const unsubscribeFromLocale = this.locale.subscribe(() => this.#updateAppearance())
    parent.addEventListener('sublane-need-older', loadOlder)
    this.#updateAppearance()
    parent.append(this.#noticeElement, this.#view)
    update()
    return () => {
      stopFollowing()
      themeObserver.disconnect()
      unsubscribeFromSession()
      unsubscribeFromLocale()
      parent.removeEventListener('sublane-need-older', loadOlder)
      parent.replaceChildren()
    }
  }

  /** Makes an empty view, with all that feeds it. */
  #createView(): void {
    const view = document.createElement('sublane-view')
    view.style.cssText = VIEW_STYLE
    view.addEventListener('sublane-error', event => console.error(`sublane: ${event.detail.message}`))
    this.#view = view
    this.#feed = new Feed(view)
    this.#notices = new Notices(() => this.#updateAppearance())
    this.#family = new Family(this.sessionId, events => view.appendEvents(events), this.host, this.#notices.report)
    this.#updateAppearance()
  }

  #replaceView(): void {
    const oldView = this.#view
    this.#createView()
    oldView.replaceWith(this.#view)
  }

  /** Gives the view dsh's theme and language, and shows the notices in that language. */
  #updateAppearance(): void {
    const language = this.locale.language().startsWith('zh') ? 'zh' : 'en'
    const theme = document.body.hasAttribute(DARK_ATTRIBUTE) ? 'dark' : 'light'
    this.#view.setAttribute('theme', theme)
    this.#view.setAttribute('lang', language)
    const text = this.#notices.text(language)
    this.#noticeElement.textContent = text
    this.#noticeElement.hidden = text === ''
  }
}
