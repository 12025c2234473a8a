// Reads what the Node half has kept of one session, each record once.

import { messageOf, type RecordPage } from '../protocol.js'

interface ReaderCallbacks<Item> {
  readPage(cursor: number): Promise<RecordPage<Item>>
  onRecords(records: Item[]): void
  /** Is given why records are missing, or `undefined` when none are known to be. */
  onProblem(problem: string | undefined): void
}

export class RecordReader<Item> {
  #cursor = 0
  #needsReading = false
  #reading: Promise<void> | undefined
  /** Why the Node half has lost records. Unlike a read that failed, this does not pass. */
  #lastingProblem: string | undefined

  constructor(private readonly callbacks: ReaderCallbacks<Item>) {}

  /** Resolves once all that was kept before this call has been delivered, or a problem reported. */
  read(): Promise<void> {
    this.#needsReading = true
    this.#reading ??= this.#readPages()
    return this.#reading
  }

  async #readPages(): Promise<void> {
    const { readPage, onRecords, onProblem } = this.callbacks
    while (this.#needsReading) {
      this.#needsReading = false
      try {
        const page = await readPage(this.#cursor)
        this.#cursor = page.cursor
        if (page.hasMore) this.#needsReading = true
        if (page.records.length > 0) onRecords(page.records)
        this.#lastingProblem = page.problem ?? this.#lastingProblem
        onProblem(this.#lastingProblem)
      } catch (error) {
        onProblem(messageOf(error))
      }
    }
    this.#reading = undefined
  }
}
