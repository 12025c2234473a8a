// Gives the view one descendant's events, oldest first and each once, wrapped as events of the root.

import { type ChildHeader, messageOf } from '../protocol.js'
import type { LogEvent } from './event-window.js'
import type { ChildLog } from './host.js'
import { type FamilyServices, Member, type SendEvents } from './member.js'

export const RETRY_MILLISECONDS = 1000
/** dsh lists a new child a moment before it offers its events, so only this many failures in a row are reported. */
export const MAX_TRIES = 3

export class ChildFollower {
  readonly member: Member
  /** dsh may have events that the view has not. */
  needsReading = true
  /** The view has the child's header. */
  isShown = false
  /** The call that started the child. */
  callId: string | undefined
  #sentCallId: string | undefined
  #newestSeq = -1
  #isInTurn = false
  #isListedRunning: boolean | undefined
  #failures = 0
  /** Makes the loop in `#stream` look for more events. */
  #wake: () => void = () => undefined

  constructor(
    readonly parent: Member,
    readonly header: ChildHeader,
    sendToView: SendEvents,
    private readonly services: FamilyServices,
  ) {
    const wrap = (event: object) => ({ type: 'sublane/child-event', data: { sessionId: header.id, event } })
    this.member = new Member(header.id, events => sendToView(events.map(wrap)), services)
  }

  /** dsh's list counts before the log, since a crash leaves a turn open for ever. */
  get isRunning(): boolean {
    return this.#isListedRunning ?? this.#isInTurn
  }

  /** Called when the child's row in dsh's list has changed. */
  onRowChanged({ isRunning }: { isRunning: boolean }): void {
    this.#isListedRunning = isRunning
    this.needsReading = true
    this.#wake()
  }

  /** Tells the view which call started the child, unless it knows already. */
  sendLink(): void {
    if (this.callId === this.#sentCallId) return
    this.#sentCallId = this.callId
    this.parent.send([{ type: 'sublane/child', data: { childId: this.header.id, callId: this.callId } }])
  }

  /** Holds the child's log until the view has caught up and the child does not run, or until `signal` aborts. */
  async follow(signal: AbortSignal): Promise<void> {
    const { host, report } = this.services
    const { id } = this.header
    this.needsReading = false
    try {
      const log = await host.openChild(this.parent.id, id)
      await this.#stream(log, signal)
    } catch (error) {
      if (signal.aborted) return
      this.#failures++
      if (this.#failures >= MAX_TRIES) {
        report('children', id, `${id}: ${messageOf(error)}`)
        if (!this.isRunning) return
      }
      await new Promise(resolve => setTimeout(resolve, RETRY_MILLISECONDS))
      this.needsReading = true
    }
  }

  /** A child's last events may come after the row that says it stopped. That row sets `needsReading` for them. */
  async #stream(log: ChildLog, signal: AbortSignal): Promise<void> {
    if (signal.aborted) {
      log.release()
      return
    }
    const unsubscribe = log.subscribe(() => this.#wake())
    const release = () => {
      signal.removeEventListener('abort', release)
      unsubscribe()
      log.release()
      this.#wake()
    }
    // An abort releases the log at once, since the loop may be waiting for an answer that never comes.
    signal.addEventListener('abort', release)
    try {
      while (!signal.aborted) {
        const woken = new Promise<void>(resolve => {
          this.#wake = resolve
        })
        await this.#catchUp(log, signal)
        if (!this.isRunning) return
        await woken
      }
    } finally {
      if (!signal.aborted) release()
    }
  }

  async #catchUp(log: ChildLog, signal: AbortSignal): Promise<void> {
    const events = await log.eventsAfter(this.#newestSeq)
    if (signal.aborted) return
    this.#failures = 0
    this.services.report('children', this.header.id, undefined)
    const isFirstRead = !this.isShown
    if (isFirstRead) this.#sendHeader()
    if (events.length > 0) this.member.send(events)
    this.isShown = true
    this.#noteProgress(events)
    if (isFirstRead) await this.member.readAll()
    else await this.member.readAfter(events)
  }

  #sendHeader(): void {
    this.member.send([{ type: 'session', ...this.header, parentSession: this.parent.id, origin: 'subagent' }])
  }

  #noteProgress(events: LogEvent[]): void {
    this.#newestSeq = events.at(-1)?.seq ?? this.#newestSeq
    const lastTurnEvent = events.findLast(({ type }) => type === 'turn/start' || type === 'turn/end')
    if (lastTurnEvent) this.#isInTurn = lastTurnEvent.type === 'turn/start'
  }
}
