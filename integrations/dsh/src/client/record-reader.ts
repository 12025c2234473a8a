// Reads what the Node half has kept of one session, each record once.

import { messageOf, type Page } from '../protocol.js'

export class RecordReader<Kept> {
  #cursor = 0
  #isWanted = false
  #reading: Promise<void> | undefined
  #lost: string | undefined

  /** `report` is told why records are missing, or `undefined` when none are known to be. */
  constructor(
    private readonly readPage: (cursor: number) => Promise<Page<Kept>>,
    private readonly deliver: (records: Kept[]) => void,
    private readonly report: (problem: string | undefined) => void,
  ) {}

  /** Resolves once all that was kept before this call has been delivered, or a problem reported. */
  read(): Promise<void> {
    this.#isWanted = true
    return (this.#reading ??= this.#readAll())
  }

  async #readAll(): Promise<void> {
    while (this.#isWanted) {
      this.#isWanted = false
      try {
        const page = await this.readPage(this.#cursor)
        this.#cursor = page.cursor
        this.#isWanted ||= page.hasMore
        if (page.records.length) this.deliver(page.records)
        this.report((this.#lost = page.problem ?? this.#lost))
      } catch (error) {
        this.report(messageOf(error))
      }
    }
    this.#reading = undefined
  }
}
