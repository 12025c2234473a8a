// One session of a family: gives the view what the Node half knows of it, and finds its children.

import { type CallTiming, type ChildHeader, type ChildLink, messageOf } from '../protocol.js'
import type { LogEvent } from './event-window.js'
import type { Host } from './host.js'
import type { ReportProblem } from './notices.js'
import { RecordReader } from './record-reader.js'

export type SendEvents = (events: object[]) => void

/** What every member of a family uses. */
export interface FamilyServices {
  host: Host
  report: ReportProblem
  /** May be called twice for one child. */
  addChild(parent: Member, child: ChildHeader, callId?: string): void
}

export class Member {
  readonly #timings: RecordReader<CallTiming>
  readonly #links: RecordReader<ChildLink>
  readonly #childIds = new Set<string>()

  constructor(
    readonly id: string,
    readonly send: SendEvents,
    private readonly services: FamilyServices,
  ) {
    const { host, report } = services
    this.#timings = new RecordReader({
      readPage: cursor => host.ask('timings', { sessionId: id, cursor }),
      onRecords: timings => send(timings.map(data => ({ type: 'sublane/timing', data }))),
      onProblem: problem => report('times', id, problem),
    })
    this.#links = new RecordReader({
      readPage: cursor => host.ask('children', { sessionId: id, cursor }),
      onRecords: links => {
        for (const { child, callId } of links) this.#addChild(child, callId)
      },
      onProblem: problem => report('links', id, problem),
    })
  }

  async readAll(): Promise<void> {
    await Promise.all([this.#timings.read(), this.findChildren()])
  }

  /** Reads the records of these events. A record is kept before its event is logged, so it is there by now. */
  async readAfter(events: LogEvent[]): Promise<void> {
    const timingsRead = events.some(isToolEvent) ? this.#timings.read() : undefined
    const childrenFound = events.some(announcesChild) ? this.findChildren() : undefined
    await Promise.all([timingsRead, childrenFound])
  }

  async findChildren(): Promise<void> {
    const { host, report } = this.services
    const problemKey = `of ${this.id}`
    // The list is read before the links: a child that begins in between must not be taken for one with no link.
    const listedIds = this.#listedChildIds()
    const isUnknown = (id: string) => !this.#childIds.has(id)
    await this.#links.read()
    try {
      const headers = listedIds.some(isUnknown) ? await host.ask('headers', { sessionId: this.id }) : []
      for (const header of headers) {
        if (listedIds.includes(header.id)) this.#addChild(header)
      }
      // A child with no header is left out, since history that it copied would count as its own work.
      const unknownId = listedIds.find(isUnknown)
      report('children', problemKey, unknownId && `${unknownId}: dsh has no header for it.`)
    } catch (error) {
      report('children', problemKey, messageOf(error))
    }
  }

  #listedChildIds(): string[] {
    const ids: string[] = []
    for (const [id, { parentId }] of this.services.host.listedChildren()) {
      if (parentId === this.id) ids.push(id)
    }
    return ids
  }

  #addChild(child: ChildHeader, callId?: string): void {
    this.#childIds.add(child.id)
    this.services.addChild(this, child, callId)
  }
}

function isToolEvent({ type }: LogEvent): boolean {
  return type.startsWith('tool/')
}

function announcesChild({ type }: LogEvent): boolean {
  return type.startsWith('subagent/catalog') || type.startsWith('tool-workflow/agent-start')
}
