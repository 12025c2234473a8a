// The list of sessions that the page's table shows. It fills in newest first, and notices what is new.

import { setImmediate } from 'node:timers/promises'
import { lastWrittenFirst, type Log, logsInAny } from './find.js'
import { search } from './search.js'
import { familyStampOf, type Figures, type Session } from './shelf.js'
import type { Target } from './target.js'
import { printable } from './words.js'

/** So many files are listed before the rest are looked at. */
const FIRST_FILES = 40
const MOST_SENT = 400
/** The folders are looked through again no sooner than this, and for at most a tenth of the time. */
const REST_MILLISECONDS = 1500
const SLICE_MILLISECONDS = 20

/** An archive or a JSON document is written once, and cannot be read from its middle. */
export const mayGrow = ({ path }: Log): boolean => !/\.(zip|json)(\.gz)?$/i.test(path)

/** Lets the server answer in the middle of long work. */
function pacer(): () => Promise<void> | undefined {
  let began = performance.now()
  return () => (performance.now() - began < SLICE_MILLISECONDS ? undefined : setImmediate().then(() => void (began = performance.now())))
}

interface Row {
  session: Session
  stamp: string
  figures: Figures
}

export class Listing {
  readonly #rows = new Map<string, Row>()
  /** The paths of the rows that have come, changed or gone, in order. A page asks for those after a place in it. */
  readonly #changes: string[] = []
  #families: Session[] = []
  #unread: number
  #strangers = 0
  #reading: Promise<void> | undefined
  #dueAt = 0

  /** `addressOf` offers a log, and gives its address from the page. */
  constructor(
    private readonly target: Target,
    private readonly addressOf: (log: Log) => string,
  ) {
    this.#unread = target.files.length
  }

  /** Reads the newest few. One whose subagents are not among them waits for its turn. */
  begin(): Row[] {
    const { files, shelf } = this.target
    const [newest, isAll] = [files.sort(lastWrittenFirst).slice(0, FIRST_FILES), files.length <= FIRST_FILES]
    for (const session of shelf.sessionsAmong(newest).filter(session => session.headsFamily && (isAll || !shelf.isOffshoot(session)))) {
      this.#read(session, !isAll)
    }
    this.#reading = setImmediate().then(() => this.#readAll(files))
    return [...this.#rows.values()]
  }

  #read(session: Session, mustBeWhole: boolean): void {
    const stamp = familyStampOf(session)
    const figures = this.#rows.get(session.path)?.stamp === stamp ? undefined : this.target.shelf.figuresOf(session, mustBeWhole)
    if (!figures) return
    this.addressOf(session)
    this.#rows.set(session.path, { session, stamp, figures })
    this.#changes.push(session.path)
  }

  async #readAll(files: Log[]): Promise<void> {
    const [{ shelf }, breathe] = [this.target, pacer()]
    for (const file of files) {
      shelf.learn(file)
      await breathe()
    }
    const sessions = shelf.sessionsAmong(files)
    this.#families = sessions.filter(session => session.headsFamily)
    this.#strangers = files.length - sessions.length
    const paths = new Set(this.#families.map(({ path }) => path))
    for (const path of this.#rows.keys()) if (!paths.has(path) && this.#rows.delete(path)) this.#changes.push(path)
    for (const session of this.#families) {
      this.#read(session, false)
      this.#unread = paths.size - this.#rows.size
      await breathe()
    }
    this.#unread = 0
    shelf.save(files)
    this.#dueAt = performance.now() + REST_MILLISECONDS
    this.#reading = undefined
  }

  #lookAgain(): void {
    if (this.#reading || performance.now() < this.#dueAt) return
    this.#reading = setImmediate().then(async () => {
      const began = performance.now()
      await this.#readAll(logsInAny(this.target.folders ?? [], true))
      this.#dueAt = Math.max(this.#dueAt, performance.now() + 9 * (performance.now() - began))
    })
  }

  /** What src/page/listing.rs reads. */
  changesAfter(after: number): string {
    this.#lookAgain()
    const changed = this.#changes.slice(after, after + MOST_SENT)
    const [sessions, gone] = [[] as string[], [] as string[]]
    for (const path of new Set(changed)) {
      const row = this.#rows.get(path)
      const id = this.addressOf(row?.session ?? { path, bytes: 0, modified: new Date(0) })
      if (!row) gone.push(id)
      else if ('error' in row.figures) sessions.push(JSON.stringify({ id, path: printable(path), error: printable(row.figures.error) }))
      else sessions.push(`${JSON.stringify({ id, path: printable(path), mayGrow: mayGrow(row.session) }).slice(0, -1)},"overview":${row.figures.overview}}`)
    }
    const sent = after + changed.length
    const progress = { unread: this.#unread + Math.max(this.#changes.length - sent, 0), strangers: this.#strangers }
    return `${JSON.stringify({ after: sent, gone, progress }).slice(0, -1)},"sessions":[${sessions.join()}]}`
  }

  /** A line of JSON for each session that holds the text. An empty piece lets the server see whether it is still wanted. */
  async *search(text: string, tag: string): AsyncGenerator<string> {
    while (this.#families.length === 0 && this.#reading) await setImmediate()
    const breathe = pacer()
    for (const [session, hits] of search(this.#families, text, false, tag)) {
      yield hits && !(hits instanceof Error) ? `${JSON.stringify({ id: this.addressOf(session), hits })}\n` : ''
      await breathe()
    }
  }
}
