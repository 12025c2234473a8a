// One session of a family: gives the view what the Node half knows of it, and finds its children.

import { type Header, type Link, messageOf, type Timing } from '../protocol.js'
import type { LogEvent } from './event-window.js'
import type { Host } from './host.js'
import type { Report } from './notices.js'
import { RecordReader } from './record-reader.js'

export interface Surroundings {
  host: Host
  report: Report
  /** May be told of one child twice. */
  adopt(parent: Member, child: Header, callId?: string): void
}

export class Member {
  readonly #times: RecordReader<Timing>
  readonly #links: RecordReader<Link>
  readonly #children = new Set<string>()

  constructor(
    readonly id: string,
    readonly send: (events: object[]) => void,
    private readonly surroundings: Surroundings,
  ) {
    const { host, report } = surroundings
    this.#times = new RecordReader(
      cursor => host.ask('timings', { sessionId: id, cursor }),
      timings => send(timings.map(data => ({ type: 'sublane/timing', data }))),
      problem => report('times', id, problem),
    )
    this.#links = new RecordReader(
      cursor => host.ask('children', { sessionId: id, cursor }),
      links => {
        for (const { child, callId } of links) this.#adopt(child, callId)
      },
      problem => report('links', id, problem),
    )
  }

  async readAll(): Promise<void> {
    await Promise.all([this.#times.read(), this.findChildren()])
  }

  /** A record is kept before the event that tells of it is logged, so it is there by now. */
  async readAfter(events: LogEvent[]): Promise<void> {
    const has = (...prefixes: string[]) => events.some(({ type }) => prefixes.some(prefix => type.startsWith(prefix)))
    await Promise.all([
      has('tool/') && this.#times.read(),
      has('subagent/catalog', 'tool-workflow/agent-start') && this.findChildren(),
    ])
  }

  async findChildren(): Promise<void> {
    const { host, report } = this.surroundings
    // Listed first: a child that begins meanwhile must not be taken for one with no link.
    const listed = [...host.listedChildren()].filter(([, { parentId }]) => parentId === this.id).map(([id]) => id)
    const strangers = () => listed.filter(id => !this.#children.has(id))
    await this.#links.read()
    try {
      const headers = strangers().length ? await host.ask('headers', { sessionId: this.id }) : []
      for (const header of headers.filter(({ id }) => listed.includes(id))) this.#adopt(header)
      // Without its header, history that a child copied would count as its own work.
      const [stranger] = strangers()
      report('children', `of ${this.id}`, stranger && `${stranger}: dsh has no header for it.`)
    } catch (error) {
      report('children', `of ${this.id}`, messageOf(error))
    }
  }

  #adopt(child: Header, callId?: string): void {
    this.#children.add(child.id)
    this.surroundings.adopt(this, child, callId)
  }
}
