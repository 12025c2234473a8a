// The plugin's tab in the stand-in, on as much of a page as it touches. Its view only keeps what it is given.

import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { TestContext } from 'node:test'
import { setImmediate } from 'node:timers/promises'
import { Panel } from '../../src/client/panel.js'
import { connectHost, localeOf } from '../../src/dsh/client.js'
import { StandIn, type Version } from './dsh.js'
import type { Session } from './session.js'

interface Given {
  type: string
  seq?: number
  data?: { sessionId?: string; event?: Given }
}

class Element extends EventTarget {
  style = {}
  textContent = ''
  events: Given[] = []
  children: Element[] = []
  parent: Element | undefined
  setAttribute = () => undefined
  hasAttribute = () => false
  appendEvents = (events: Given[]) => this.events.push(...JSON.parse(JSON.stringify(events)))
  prependEvents = (events: Given[]) => this.events.unshift(...events)
  replaceChildren = () => (this.children = [])
  replaceWith = (other: Element) => this.parent?.append(this.parent.children[0] as Element, other)

  append(...children: Element[]): void {
    this.children = children
    for (const child of children) child.parent = this
  }
}

export class Tab {
  readonly element = new Element()
  readonly #panel: Panel
  #leave: (() => void) | undefined

  constructor(
    readonly dsh: StandIn,
    readonly root: Session,
  ) {
    const context = dsh.clientContext()
    this.#panel = new Panel(root.header.id, connectHost(context), localeOf(context))
  }

  get notice(): string | undefined {
    return this.element.children[0]?.textContent
  }

  get view(): Element | undefined {
    return this.element.children[1]
  }

  async mount(): Promise<void> {
    const reference = this.root.retain()
    const hide = this.#panel.show(this.element as unknown as HTMLElement)
    this.#leave = () => (hide(), reference.release())
    await this.rest()
  }

  unmount(): void {
    this.#leave?.()
    this.#leave = undefined
  }

  rest(): Promise<void> {
    return rest(this.dsh)
  }

  /** What the view was given of one session, unwrapped. */
  eventsOf({ header }: Session): (Given | undefined)[] {
    const events = this.view?.events ?? []
    if (header === this.root.header) return events.filter(({ type }) => type !== 'sublane/child-event')
    return events
      .filter(({ type, data }) => type === 'sublane/child-event' && data?.sessionId === header.id)
      .map(({ data }) => data?.event)
  }
}

/** Waits until the two halves have no more to say to each other. */
export async function rest(dsh: StandIn): Promise<void> {
  for (let quiet = 0; quiet < 10; quiet = dsh.pending.size ? 0 : quiet + 1) await setImmediate()
}

export async function startStandIn(
  t: TestContext,
  version: Version,
): Promise<{ dsh: StandIn; root: Session; home: string }> {
  const home = await mkdtemp(join(tmpdir(), 'sublane-'))
  const dsh = new StandIn(version, home)
  t.after(async () => {
    await dsh.stop()
    await rm(home, { recursive: true })
  })
  Object.assign(globalThis, {
    fetch: dsh.fetch,
    document: { createElement: () => new Element(), body: new Element(), documentElement: { lang: 'en' } },
    MutationObserver: class {
      observe = () => undefined
      disconnect = () => undefined
    },
  })
  return { dsh, root: dsh.create('root'), home }
}
