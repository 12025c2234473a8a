// One session's view. It outlives the tab, which dsh unmounts whenever another is chosen.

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

export function createNotice(text = ''): HTMLElement {
  const notice = document.createElement('p')
  notice.setAttribute('role', 'alert')
  notice.style.cssText =
    'margin: 0; padding: 8px 16px; font-size: 13px; white-space: pre-line; color: var(--dsw-alias-label-primary)'
  notice.textContent = text
  return notice
}

export class Panel {
  #view!: SublaneView
  #feed!: Feed
  #family!: Family
  #notices!: Notices
  #notice = createNotice()

  constructor(
    private readonly sessionId: string,
    private readonly host: Host,
    private readonly locale: Locale,
  ) {
    this.#start()
  }

  /** Shows the session in `parent` until the returned function is called. Meanwhile the host keeps the events. */
  show(parent: HTMLElement): () => void {
    const session = this.host.session(this.sessionId)
    let leaveFamily = this.#family.follow()
    const update = () => {
      if (!this.#feed.canFollow(session.state().events)) {
        const stale = this.#view
        leaveFamily()
        this.#start()
        stale.replaceWith(this.#view)
        leaveFamily = this.#family.follow()
      }
      void this.#family.root.readAfter(this.#feed.update(session))
      this.#family.showSince(this.#feed.since)
    }
    const loadOlder = () => void this.#feed.loadOlder(session)
    const theme = new MutationObserver(() => this.#matchHost())
    theme.observe(document.body, { attributeFilter: [DARK_ATTRIBUTE] })
    const subscriptions = [session.subscribe(update), this.locale.subscribe(() => this.#matchHost())]
    parent.addEventListener('sublane-need-older', loadOlder)
    this.#matchHost()
    parent.append(this.#notice, this.#view)
    update()
    return () => {
      leaveFamily()
      theme.disconnect()
      for (const unsubscribe of subscriptions) unsubscribe()
      parent.removeEventListener('sublane-need-older', loadOlder)
      parent.replaceChildren()
    }
  }

  #start(): void {
    const view = (this.#view = document.createElement('sublane-view'))
    view.style.cssText = VIEW_STYLE
    view.addEventListener('sublane-error', event => console.error(`sublane: ${event.detail.message}`))
    this.#feed = new Feed(view)
    this.#notices = new Notices(() => this.#matchHost())
    this.#family = new Family(this.sessionId, events => view.appendEvents(events), this.host, this.#notices.report)
    this.#matchHost()
  }

  #matchHost(): void {
    const language = this.locale.language().startsWith('zh') ? 'zh' : 'en'
    this.#view.setAttribute('theme', document.body.hasAttribute(DARK_ATTRIBUTE) ? 'dark' : 'light')
    this.#view.setAttribute('lang', language)
    this.#notice.textContent = this.#notices.text(language)
    this.#notice.hidden = !this.#notice.textContent
  }
}
