// Keeps the served table of sessions up with the files on disk. The table fills in newest first, and gains new logs.

import { performance } from 'node:perf_hooks'
import { setImmediate } from 'node:timers/promises'
import { type ChosenSession, SessionFeed, SessionFinder, TableQuery } from './engine.js'
import type { LogFile } from './disk.js'
import type { SessionLink } from './engine-types.js'
import { logsInFolders } from './find.js'
import { useAndFree } from '../free.js'
import type { Narrowing } from './narrowing.js'
import type { LoadedPrices } from './prices.js'
import { withSavedTimes } from './state-folders.js'
import type { LogFolders } from './target.js'
import { startJobs } from './workers/jobs.js'

/** How many files are listed before the rest are looked at. */
const FIRST_FILES = 40
/** The shortest pause between two scans of the folders. */
const MIN_PAUSE_MILLISECONDS = 1500
/** The pause is at least this many times as long as the scan before it kept this thread busy. */
const PAUSE_FACTOR = 9
const SLICE_MILLISECONDS = 20

/** Returns a function to await during long work. Once a slice of time is used up, it lets the server answer. */
function createYielder(): () => Promise<void> {
  let sliceBegan = performance.now()
  return async () => {
    if (performance.now() - sliceBegan < SLICE_MILLISECONDS) return
    await setImmediate()
    sliceBegan = performance.now()
  }
}

export class SessionTable {
  readonly #folders: LogFolders
  readonly #feed: SessionFeed
  /** Settles once every file that was there at the start has been looked at. */
  #firstListing: Promise<void> = Promise.resolve()
  #isScanning = false
  #nextScanAt = 0
  /** A page that shows the table has asked since the figures were last worked out. */
  #areFiguresWanted = false

  constructor(folders: LogFolders, narrowing: Narrowing, prices: LoadedPrices) {
    this.#folders = folders
    this.#feed = new SessionFeed(prices.table, narrowing)
  }

  /** Returns the last written sessions, and goes on to the rest in the background. */
  start(linkCount: number): SessionLink[] {
    this.#listFirstFiles()
    const links = JSON.parse(this.#feed.firstRows(linkCount)) as SessionLink[]
    this.#isScanning = true
    this.#firstListing = setImmediate().then(() => this.#listFiles(this.#folders.files))
    void this.#firstListing.then(async () => {
      await this.#readFigures()
      this.#endScan(0)
    })
    return links
  }

  /** The rows that have changed, as JSON for the page. */
  changesAfter(after: number): string {
    this.#areFiguresWanted = true
    void this.#scanIfDue()
    return this.#feed.changesAfter(after)
  }

  /** A row's session as far as it is known, if there is such a row. The caller frees it. */
  session(number: number): ChosenSession | undefined {
    return this.#feed.session(number)
  }

  /** Like `session`, once the session's relatives have been looked for. */
  async sessionWithRelatives(number: number): Promise<ChosenSession | undefined> {
    await this.#firstListing
    void this.#scanIfDue()
    return this.session(number)
  }

  /**
   * Searches the rows that changed between two positions in the feed's list of changes. Yields a line of JSON for each.
   */
  async *search(text: string, language: string, after: number, until: number): AsyncGenerator<string> {
    const yieldIfDue = createYielder()
    const query = new TableQuery(text, language)
    const request = new AbortController()
    try {
      const numbers = this.#feed.changed(after, until)
      const answers = startJobs(this.#feed.searchJobs(numbers, query), request.signal)
      for (const [index, number] of numbers.entries()) {
        const answer = await answers[index]
        yield `${this.#feed.search(number, query, answer)}\n`
        await yieldIfDue()
      }
    } finally {
      request.abort()
      query.free()
    }
  }

  /** Like `search`, with each row's profile. */
  async *profiles(after: number, until: number): AsyncGenerator<string> {
    const yieldIfDue = createYielder()
    const numbers = this.#feed.changed(after, until)
    const request = new AbortController()
    try {
      const answers = startJobs(this.#feed.profileJobs(numbers), request.signal)
      for (const [index, number] of numbers.entries()) {
        this.#folders.cacheFile.add(await answers[index])
        yield `${this.#feed.profile(number)}\n`
        await yieldIfDue()
      }
    } finally {
      request.abort()
    }
    this.#folders.cacheFile.save()
  }

  #listFirstFiles(): void {
    const { files, cacheFile } = this.#folders
    const firstFiles = files.slice(0, FIRST_FILES)
    useAndFree(new SessionFinder(firstFiles, cacheFile.cache), finder => {
      while (finder.unseen() > 0) finder.lookAtNext()
      this.#feed.list(finder, files.length - firstFiles.length)
    })
  }

  async #listFiles(files: LogFile[]): Promise<void> {
    const yieldIfDue = createYielder()
    const { cacheFile } = this.#folders
    const finder = new SessionFinder(files, cacheFile.cache)
    await cacheFile.fill(finder.lookJobs())
    while (finder.unseen() > 0) {
      finder.lookAtNext()
      await yieldIfDue()
    }
    await cacheFile.fill(finder.copyJobs())
    this.#feed.list(finder, 0)
    finder.free()
  }

  async #readFigures(): Promise<void> {
    this.#areFiguresWanted = false
    const yieldIfDue = createYielder()
    const { cacheFile } = this.#folders
    // A session that proves to hold another's work is read again.
    while (this.#feed.isReading()) {
      for (const answer of startJobs(this.#feed.jobs())) {
        cacheFile.add(await answer)
        this.#feed.readNext()
        await yieldIfDue()
      }
    }
    cacheFile.save()
  }

  async #scanIfDue(): Promise<void> {
    if (this.#isScanning || performance.now() < this.#nextScanAt) return
    this.#isScanning = true
    await setImmediate()
    const began = performance.eventLoopUtilization()
    const files = logsInFolders(this.#folders.paths, { isQuiet: true })
    await this.#listFiles(withSavedTimes(files))
    if (this.#areFiguresWanted) await this.#readFigures()
    this.#endScan(performance.eventLoopUtilization(began).active)
  }

  #endScan(scanMilliseconds: number): void {
    const pause = Math.max(MIN_PAUSE_MILLISECONDS, PAUSE_FACTOR * scanMilliseconds)
    this.#nextScanAt = performance.now() + pause
    this.#isScanning = false
  }
}
