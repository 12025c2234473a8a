// Keeps the served table of sessions up with the files on disk. It fills in newest first, and notices what is new.

import { setImmediate } from 'node:timers/promises'
import { type ChosenSession, SessionFeed, SessionFinder, TableQuery } from '../engine.js'
import type { SessionLink } from './engine-types.js'
import { lastWrittenFirst, logsInAny } from './find.js'
import type { Prices } from './prices.js'
import type { Folders } from './target.js'

/** So many files are listed before the rest are looked at. */
const FIRST_FILES = 40
/** The folders are looked through again no sooner than this, and for at most a tenth of the time. */
const REST_MILLISECONDS = 1500
const SLICE_MILLISECONDS = 20

/** Returns a function that lets the server answer in the middle of long work. */
function pacer(): () => Promise<void> {
  let began = performance.now()
  return async () => {
    if (performance.now() - began < SLICE_MILLISECONDS) return
    await setImmediate()
    began = performance.now()
  }
}

export class Table {
  readonly #folders: Folders
  readonly #feed: SessionFeed
  /** Settles once every file that was there at the start has been looked at. */
  #firstListing: Promise<void> = Promise.resolve()
  #isBusy = false
  #dueAt = 0

  constructor(folders: Folders, prices: Prices) {
    this.#folders = folders
    this.#feed = new SessionFeed(prices.table)
  }

  /** Returns the last written sessions, and goes on to the rest in the background. */
  begin(count: number): SessionLink[] {
    const finder = new SessionFinder(this.#folders.files, this.#folders.cacheFile.cache)
    for (let seen = 0; seen < FIRST_FILES; seen++) finder.lookAtNext()
    this.#feed.list(finder)
    const links = JSON.parse(this.#feed.firstRows(count)) as SessionLink[]
    this.#isBusy = true
    if (finder.unseen() > 0) this.#firstListing = setImmediate().then(() => this.#list(finder))
    else finder.free()
    void this.#firstListing.then(async () => {
      await setImmediate()
      await this.#readFigures()
      this.#rest(0)
    })
    return links
  }

  async #list(finder: SessionFinder): Promise<void> {
    const breathe = pacer()
    while (finder.unseen() > 0) {
      finder.lookAtNext()
      await breathe()
    }
    this.#feed.list(finder)
    finder.free()
  }

  async #readFigures(): Promise<void> {
    const breathe = pacer()
    while (this.#feed.readNext()) await breathe()
    this.#folders.cacheFile.save()
  }

  #rest(workMilliseconds: number): void {
    this.#dueAt = performance.now() + Math.max(REST_MILLISECONDS, 9 * workMilliseconds)
    this.#isBusy = false
  }

  /** The figures are worked out only for a page that shows the table. */
  async #lookAgainIfDue(withFigures: boolean): Promise<void> {
    if (this.#isBusy || performance.now() < this.#dueAt) return
    this.#isBusy = true
    await setImmediate()
    const began = performance.now()
    const files = logsInAny(this.#folders.paths, true).sort(lastWrittenFirst)
    await this.#list(new SessionFinder(files, this.#folders.cacheFile.cache))
    if (withFigures) await this.#readFigures()
    this.#rest(performance.now() - began)
  }

  /** As JSON for the page. */
  changesAfter(after: number): string {
    void this.#lookAgainIfDue(true)
    return this.#feed.changesAfter(after)
  }

  /** A row's session as far as it is known, if there is such a row. The caller frees it. */
  session(number: number): ChosenSession | undefined {
    return this.#feed.session(number)
  }

  /** The same, once its relatives have been looked for. */
  async wholeSession(number: number): Promise<ChosenSession | undefined> {
    await this.#firstListing
    void this.#lookAgainIfDue(false)
    return this.session(number)
  }

  /** A line of JSON for each row in a stretch of the changes. */
  async *search(text: string, language: string, after: number, until: number): AsyncGenerator<string> {
    const breathe = pacer()
    const query = new TableQuery(text, language)
    try {
      for (const number of this.#feed.changed(after, until)) {
        yield `${this.#feed.search(number, query)}\n`
        await breathe()
      }
    } finally {
      query.free()
    }
  }
}
