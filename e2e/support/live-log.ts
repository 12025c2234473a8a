// A log that a test adds to while the page follows it.

import { LogWriter } from '../../bench/log-writer.js'
import type { Server } from './server.js'
import { busyTurns } from './story.js'

/** A prompt, a program, its 20 sub-calls and a closing message. */
const CELLS_PER_TURN = 23

export class LiveLog {
  readonly address = '?src=/live.jsonl&follow=1'
  readonly #writer = new LogWriter()
  #text = ''
  turns = 0

  constructor(private readonly server: Server) {}

  /** The number of the last cell. */
  get lastCell(): number {
    return this.turns * CELLS_PER_TURN
  }

  addTurns(count: number): this {
    for (let added = 0; added < count; added++) {
      this.turns++
      busyTurns(this.#writer.wait(60_000), this.turns, 1)
    }
    this.#text += this.#writer.take()
    this.server.files.set('/live.jsonl', this.#text)
    return this
  }
}
