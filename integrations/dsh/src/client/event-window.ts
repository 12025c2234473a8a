// The part of a log that the host has loaded. Its events come in any order, and some come twice.

export interface LogEvent {
  type: string
  seq: number
  time: number
}

export class EventWindow {
  /** The lowest `seq`. */
  first = Infinity
  /** The highest `seq`. */
  last = -Infinity
  readonly #events = new Map<number, LogEvent>()

  get isEmpty(): boolean {
    return this.first > this.last
  }

  add(events: LogEvent[]): this {
    for (const event of events) {
      this.#events.set(event.seq, event)
      this.first = Math.min(this.first, event.seq)
      this.last = Math.max(this.last, event.seq)
    }
    return this
  }

  at(seq: number): LogEvent | undefined {
    return this.#events.get(seq)
  }

  /** The events from one `seq` to another, in order, with both ends. */
  between(first: number, last: number): LogEvent[] {
    const from = Math.max(first, this.first)
    const to = Math.min(last, this.last)
    const found: LogEvent[] = []
    for (let seq = from; seq <= to; seq++) {
      const event = this.#events.get(seq)
      if (event) found.push(event)
    }
    return found
  }
}
