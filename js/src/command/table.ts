// Keeps the served table of sessions up with the files on disk. It fills in newest first, and notices what is new.

import { setImmediate } from 'node:timers/promises'
import { type ChosenSession, SessionFeed, SessionFinder, TableQuery } from '../engine.js'
import type { LogFile } from './disk.js'
import type { SessionLink } from './engine-types.js'
import { lastWrittenFirst, logsInAny } from './find.js'
import { freeing } from './named-log.js'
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
  /** A page that shows the table has asked since the figures were last worked out. */
  #areFiguresWanted = false

  constructor(folders: Folders, prices: Prices) {
    this.#folders = folders
    this.#feed = new SessionFeed(prices.table)
  }

  /** Returns the last written sessions, and goes on to the rest in the background. */
  begin(count: number): SessionLink[] {
    const { files, cacheFile } = this.#folders
    freeing(new SessionFinder(files.slice(0, FIRST_FILES), cacheFile.cache), finder => {
      while (finder.unseen() > 0) finder.lookAtNext()
      this.#feed.list(finder, Math.max(files.length - FIRST_FILES, 0))
    })
    const links = JSON.parse(this.#feed.firstRows(count)) as SessionLink[]
    this.#isBusy = true
    this.#firstListing = setImmediate().then(() => this.#list(files))
    void this.#firstListing.then(async () => {
      await this.#readFigures()
      this.#rest(0)
    })
    return links
  }

  async #list(files: LogFile[]): Promise<void> {
    const breathe = pacer()
    const finder = new SessionFinder(files, this.#folders.cacheFile.cache)
    while (finder.unseen() > 0) {
      finder.lookAtNext()
      await breathe()
    }
    this.#feed.list(finder, 0)
    finder.free()
  }

  async #readFigures(): Promise<void> {
    this.#areFiguresWanted = false
    const breathe = pacer()
    while (this.#feed.readNext()) await breathe()
    this.#folders.cacheFile.save()
  }

  #rest(workMilliseconds: number): void {
    this.#dueAt = performance.now() + Math.max(REST_MILLISECONDS, 9 * workMilliseconds)
    this.#isBusy = false
  }

  async #lookAgainIfDue(): Promise<void> {
    if (this.#isBusy || performance.now() < this.#dueAt) return
    this.#isBusy = true
    await setImmediate()
    const began = performance.now()
    await this.#list(logsInAny(this.#folders.paths, true).sort(lastWrittenFirst))
    if (this.#areFiguresWanted) await this.#readFigures()
    this.#rest(performance.now() - began)
  }

  /** As JSON for the page. */
  changesAfter(after: number): string {
    this.#areFiguresWanted = true
    void this.#lookAgainIfDue()
    return this.#feed.changesAfter(after)
  }

  /** A row's session as far as it is known, if there is such a row. The caller frees it. */
  session(number: number): ChosenSession | undefined {
    return this.#feed.session(number)
  }

  /** The same, once its relatives have been looked for. */
  async wholeSession(number: number): Promise<ChosenSession | undefined> {
    await this.#firstListing
    void this.#lookAgainIfDue()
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
