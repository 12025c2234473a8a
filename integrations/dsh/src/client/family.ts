// A session's descendants, to any depth: which there are, and which are followed now.

import type { ChildHeader } from '../protocol.js'
import { ChildFollower } from './child.js'
import type { Host } from './host.js'
import { type FamilyServices, Member, type SendEvents } from './member.js'
import type { ReportProblem } from './notices.js'

/** Each child that is followed costs dsh a stream of events, or a request every second. */
export const MAX_FOLLOWED = 16

/** What is held from when the tab is mounted until it is unmounted. */
interface TabMount {
  signal: AbortSignal
  followed: Set<ChildFollower>
}

export class Family {
  readonly root: Member
  readonly #children = new Map<string, ChildFollower>()
  /** Each row of dsh's list, as it was when it was last acted on. */
  readonly #rowVersions = new Map<string, string>()
  readonly #services: FamilyServices
  #shownSince = Infinity
  #isListReadQueued = false
  #mount: TabMount | undefined

  constructor(
    rootId: string,
    private readonly sendToView: SendEvents,
    host: Host,
    report: ReportProblem,
  ) {
    this.#services = { host, report, addChild: (parent, header, callId) => this.#addChild(parent, header, callId) }
    this.root = new Member(rootId, sendToView, this.#services)
  }

  /** Follows the descendants until the returned function is called, which releases all their logs. */
  follow(): () => void {
    const controller = new AbortController()
    this.#mount = { signal: controller.signal, followed: new Set() }
    this.#rowVersions.clear()
    for (const child of this.#children.values()) child.needsReading = true
    const unsubscribe = this.#services.host.subscribeToList(() => this.#readList())
    void this.root.readAll()
    this.#readList()
    return () => {
      this.#mount = undefined
      unsubscribe()
      controller.abort()
    }
  }

  /** A child that began before this time waits for the older history that holds its call. */
  showSince(time: number): void {
    if (time === this.#shownSince) return
    this.#shownSince = time
    this.#followMoreChildren()
  }

  #addChild(parent: Member, header: ChildHeader, callId: string | undefined): void {
    if (header.id === this.root.id) return
    let child = this.#children.get(header.id)
    if (!child) {
      child = new ChildFollower(parent, header, this.sendToView, this.#services)
      this.#children.set(header.id, child)
      this.#rowVersions.delete(header.id)
    }
    child.callId ??= callId
    this.#queueListRead()
  }

  /** The list is then read once for all the children that one answer brings. */
  #queueListRead(): void {
    if (this.#isListReadQueued) return
    this.#isListReadQueued = true
    queueMicrotask(() => {
      this.#isListReadQueued = false
      this.#readList()
    })
  }

  /** Acts on each row of dsh's list that has changed, if its parent is shown. */
  #readList(): void {
    if (!this.#mount) return
    const parentsOfNewChildren = new Set<Member>()
    for (const [id, row] of this.#services.host.listedChildren()) {
      const parent = this.#shownMember(row.parentId)
      const version = `${row.isRunning} ${row.updatedAt}`
      if (!parent || this.#rowVersions.get(id) === version) continue
      this.#rowVersions.set(id, version)
      const child = this.#children.get(id)
      if (child) child.onRowChanged(row)
      else parentsOfNewChildren.add(parent)
    }
    for (const parent of parentsOfNewChildren) void parent.findChildren()
    this.#followMoreChildren()
  }

  #shownMember(id: string): Member | undefined {
    if (id === this.root.id) return this.root
    const child = this.#children.get(id)
    return child?.isShown ? child.member : undefined
  }

  /** Follows as many as it may of the children that need reading, and reports any that must wait for running ones. */
  #followMoreChildren(): void {
    const mount = this.#mount
    if (!mount) return
    const { followed } = mount
    const inView = [...this.#children.values()].filter(child => child.header.createdAt >= this.#shownSince)
    for (const child of inView) child.sendLink()

    const waiting = inView.filter(child => child.needsReading && !followed.has(child))
    // Children that have ended go first, since they soon make room for others.
    waiting.sort((first, second) => Number(first.isRunning) - Number(second.isRunning))
    const toFollow = waiting.splice(0, MAX_FOLLOWED - followed.size)
    for (const child of toFollow) this.#followChild(child, mount)

    const isBlocked = waiting.length > 0 && [...followed].every(child => child.isRunning)
    this.#services.report('waiting', this.root.id, isBlocked ? String(waiting.length) : undefined)
  }

  #followChild(child: ChildFollower, { signal, followed }: TabMount): void {
    followed.add(child)
    void child.follow(signal).then(() => {
      followed.delete(child)
      this.#followMoreChildren()
    })
  }
}
