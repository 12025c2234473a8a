// A session's descendants, to any depth: which there are, and which are followed now.

import type { Header } from '../protocol.js'
import { Child } from './child.js'
import type { Host } from './host.js'
import { Member, type Surroundings } from './member.js'
import type { Report } from './notices.js'

/** Each costs dsh a stream of events, or a request every second. */
export const MOST_FOLLOWED = 16

/** From when the tab is mounted until it is not. */
interface Visit {
  signal: AbortSignal
  followed: Set<Child>
}

export class Family {
  readonly root: Member
  readonly #children = new Map<string, Child>()
  /** Each row of dsh's list, as it was when it was last acted on. */
  readonly #rows = new Map<string, string>()
  readonly #surroundings: Surroundings
  #since = Infinity
  #isAdopting = false
  #visit: Visit | undefined

  constructor(
    rootId: string,
    private readonly append: (events: object[]) => void,
    host: Host,
    report: Report,
  ) {
    this.#surroundings = { host, report, adopt: (parent, child, callId) => this.#adopt(parent, child, callId) }
    this.root = new Member(rootId, append, this.#surroundings)
  }

  /** Until the returned function is called, which releases all that is held. */
  follow(): () => void {
    const controller = new AbortController()
    this.#visit = { signal: controller.signal, followed: new Set() }
    this.#rows.clear()
    for (const child of this.#children.values()) child.isDue = true
    const unsubscribe = this.#surroundings.host.subscribeToList(() => this.#readList())
    void this.root.readAll()
    this.#readList()
    return () => {
      this.#visit = undefined
      unsubscribe()
      controller.abort()
    }
  }

  /** A child that began before this time waits for the older history that holds its call. */
  showSince(time: number): void {
    if (time === this.#since) return
    this.#since = time
    this.#fillPlaces()
  }

  #adopt(parent: Member, header: Header, callId: string | undefined): void {
    if (header.id === this.root.id) return
    let child = this.#children.get(header.id)
    if (!child) {
      this.#children.set(header.id, (child = new Child(parent, header, this.append, this.#surroundings)))
      this.#rows.delete(header.id)
    }
    child.callId ??= callId
    // Once for all that one answer brings.
    if (this.#isAdopting) return
    this.#isAdopting = true
    queueMicrotask(() => {
      this.#isAdopting = false
      this.#readList()
    })
  }

  #readList(): void {
    if (!this.#visit) return
    const parents = new Set<Member>()
    for (const [id, { parentId, isRunning, updatedAt }] of this.#surroundings.host.listedChildren()) {
      const parent = parentId === this.root.id ? this.root : this.#shown(parentId)
      const row = `${isRunning} ${updatedAt}`
      if (!parent || this.#rows.get(id) === row) continue
      this.#rows.set(id, row)
      const child = this.#children.get(id)
      if (child) child.relist(isRunning)
      else parents.add(parent)
    }
    for (const parent of parents) void parent.findChildren()
    this.#fillPlaces()
  }

  #shown(id: string): Member | undefined {
    const child = this.#children.get(id)
    return child?.isShown ? child.member : undefined
  }

  #fillPlaces(): void {
    if (!this.#visit) return
    const { signal, followed } = this.#visit
    const inView = [...this.#children.values()].filter(child => child.header.createdAt >= this.#since)
    for (const child of inView) child.sendLink()
    // Those that have ended go first, since they soon give their place back.
    const due = inView
      .filter(child => child.isDue && !followed.has(child))
      .sort((a, b) => Number(a.isRunning) - Number(b.isRunning))
    for (const child of due.splice(0, MOST_FOLLOWED - followed.size)) {
      followed.add(child)
      void child.follow(signal).then(() => {
        followed.delete(child)
        this.#fillPlaces()
      })
    }
    const isBlocked = due.length > 0 && [...followed].every(child => child.isRunning)
    this.#surroundings.report('waiting', this.root.id, isBlocked ? String(due.length) : undefined)
  }
}
