// One session's view. It outlives the tab, which dsh unmounts whenever another is chosen.

import type { SublaneView } from '../../../../js/src/element.js'
import { DARK_ATTRIBUTE, type HostSession, type Locale } from '../dsh.js'
import { Feed } from './feed.js'

const VIEW_STYLE = `
  flex: 1 1 0; height: auto; min-height: 0;
  --sublane-background: var(--dsw-alias-bg-base);
  --sublane-surface: var(--dsw-alias-bg-module-platform);
  --sublane-border: var(--dsw-alias-border-l2);
  --sublane-text: var(--dsw-alias-label-primary);
  --sublane-muted: var(--dsw-alias-label-secondary);
  --sublane-font: var(--dsw-font-family);`

const MISSING_TIMES = {
  en: 'Some true times are missing, so those calls show the times of the log. ',
  zh: '部分真实耗时缺失，这些调用显示的是日志中的时间。',
}

export function createNotice(text = ''): HTMLElement {
  const notice = document.createElement('p')
  notice.setAttribute('role', 'alert')
  notice.style.cssText = 'margin: 0; padding: 8px 16px; font-size: 13px; color: var(--dsw-alias-label-primary)'
  notice.textContent = text
  return notice
}

export class Panel {
  #view!: SublaneView
  #feed!: Feed
  #notice = createNotice()
  #problem: string | undefined

  constructor(private readonly locale: Locale) {
    this.#start()
  }

  /** Shows the session in `parent` until the returned function is called. Meanwhile the host keeps the events. */
  show(parent: HTMLElement, session: HostSession): () => void {
    const update = () => {
      if (!this.#feed.canFollow(session.state().events)) {
        const stale = this.#view
        this.#start()
        stale.replaceWith(this.#view)
      }
      this.#feed.update(session)
    }
    const loadOlder = () => void this.#feed.loadOlder(session)
    const theme = new MutationObserver(() => this.#matchHost())
    theme.observe(document.body, { attributeFilter: [DARK_ATTRIBUTE] })
    const subscriptions = [session.subscribe(update), this.locale.subscribe(() => this.#matchHost())]
    parent.addEventListener('sublane-need-older', loadOlder)
    this.#matchHost()
    parent.append(this.#notice, this.#view)
    update()
    void this.#feed.readTimings(session)
    return () => {
      theme.disconnect()
      for (const unsubscribe of subscriptions) unsubscribe()
      parent.removeEventListener('sublane-need-older', loadOlder)
      parent.replaceChildren()
    }
  }

  #start(): void {
    this.#view = document.createElement('sublane-view')
    this.#view.style.cssText = VIEW_STYLE
    this.#view.addEventListener('sublane-error', event => console.error(`sublane: ${event.detail.message}`))
    this.#feed = new Feed(this.#view, problem => {
      if (problem === this.#problem) return
      this.#problem = problem
      this.#matchHost()
    })
    this.#matchHost()
  }

  #matchHost(): void {
    const language = this.locale.getLocale().active.startsWith('zh') ? 'zh' : 'en'
    this.#view.setAttribute('theme', document.body.hasAttribute(DARK_ATTRIBUTE) ? 'dark' : 'light')
    this.#view.setAttribute('lang', language)
    this.#notice.hidden = !this.#problem
    this.#notice.textContent = this.#problem ? MISSING_TIMES[language] + this.#problem : ''
  }
}
