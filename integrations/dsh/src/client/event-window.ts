// The part of a log that the host has loaded. Its events come in any order, and some come twice.

export interface LogEvent {
  type: string
  seq: number
  time: number
}

export class EventWindow {
  first = Infinity
  last = -Infinity
  #events = new Map<number, LogEvent>()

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

  /** In order, with both ends. */
  between(first: number, last: number): LogEvent[] {
    const found = []
    for (let seq = Math.max(first, this.first); seq <= Math.min(last, this.last); seq++) {
      const event = this.#events.get(seq)
      if (event) found.push(event)
    }
    return found
  }
}
