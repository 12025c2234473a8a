// Gives the view one descendant's events, oldest first and each once, wrapped as events of the root.

import { type Header, messageOf } from '../protocol.js'
import type { ChildLog } from './host.js'
import { Member, type Surroundings } from './member.js'

export const RETRY_MILLISECONDS = 1000
/** dsh lists a new child a moment before it offers its events, so the first failures are no news. */
export const MOST_TRIES = 3

export class Child {
  readonly member: Member
  /** dsh may have events that the view has not. */
  isDue = true
  /** The view has its header. */
  isShown = false
  callId: string | undefined
  #sentCallId: string | undefined
  #newest = -1
  #isInTurn = false
  #isListedRunning: boolean | undefined
  #failures = 0
  #wake: () => void = () => undefined

  constructor(
    readonly parent: Member,
    readonly header: Header,
    append: (events: object[]) => void,
    private readonly surroundings: Surroundings,
  ) {
    const send = (events: object[]) =>
      append(events.map(event => ({ type: 'sublane/child-event', data: { sessionId: header.id, event } })))
    this.member = new Member(header.id, send, surroundings)
  }

  /** dsh's list knows best: a crash leaves a turn open for ever. */
  get isRunning(): boolean {
    return this.#isListedRunning ?? this.#isInTurn
  }

  /** Its row in dsh's list has changed. */
  relist(isRunning: boolean): void {
    this.#isListedRunning = isRunning
    this.isDue = true
    this.#wake()
  }

  sendLink(): void {
    if (this.callId === this.#sentCallId) return
    this.#sentCallId = this.callId
    this.parent.send([{ type: 'sublane/child', data: { childId: this.header.id, callId: this.callId } }])
  }

  /** Holds its log until the view has caught up and it does not run, or until `signal` aborts. */
  async follow(signal: AbortSignal): Promise<void> {
    const { host, report } = this.surroundings
    this.isDue = false
    try {
      await this.#stream(await host.openChild(this.parent.id, this.header.id), signal)
    } catch (error) {
      if (signal.aborted) return
      if (++this.#failures >= MOST_TRIES) report('children', this.header.id, `${this.header.id}: ${messageOf(error)}`)
      if (this.#failures >= MOST_TRIES && !this.isRunning) return
      await new Promise(resolve => setTimeout(resolve, RETRY_MILLISECONDS))
      this.isDue = true
    }
  }

  /** The row that says it has stopped may overtake its last events. That row leaves it due, so they are read afresh. */
  async #stream(log: ChildLog, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return log.release()
    const unsubscribe = log.subscribe(() => this.#wake())
    // Not left to the loop, which may be waiting for an answer that never comes.
    const release = () => {
      signal.removeEventListener('abort', release)
      unsubscribe()
      log.release()
      this.#wake()
    }
    signal.addEventListener('abort', release)
    try {
      while (!signal.aborted) {
        const woken = new Promise<void>(resolve => (this.#wake = resolve))
        await this.#catchUp(log, signal)
        if (!this.isRunning) return
        await woken
      }
    } finally {
      if (!signal.aborted) release()
    }
  }

  async #catchUp(log: ChildLog, signal: AbortSignal): Promise<void> {
    const events = await log.after(this.#newest)
    if (signal.aborted) return
    this.#failures = 0
    this.surroundings.report('children', this.header.id, undefined)
    const isFirst = !this.isShown
    if (isFirst)
      this.member.send([{ type: 'session', ...this.header, parentSession: this.parent.id, origin: 'subagent' }])
    if (events.length) this.member.send(events)
    this.isShown = true
    this.#newest = events.at(-1)?.seq ?? this.#newest
    const edge = events.findLast(({ type }) => type === 'turn/start' || type === 'turn/end')
    if (edge) this.#isInTurn = edge.type === 'turn/start'
    await (isFirst ? this.member.readAll() : this.member.readAfter(events))
  }
}
