// The sessions among many logs, and their figures. A file is read again only if it has changed.

import { createHash } from 'node:crypto'
import { groupLogs, headOf } from '../engine.js'
import type { Cache, Learnt } from './cache.js'
import { onDisk } from './disk.js'
import { withLog } from './family.js'
import { lastWrittenFirst, type Log } from './find.js'
import type { Prices } from './prices.js'
import { causeOf, printableJson } from './words.js'

/** One log, with its place among the others. */
export interface Session extends Log {
  /** The logs of its subagents, to any depth. */
  relatives: Log[]
  /** The path of the log of the session that started it. */
  parent?: string
  /** It is a row of the table. The rest are part of some other's. */
  headsFamily: boolean
}

/** Both are JSON, or else there is why the log cannot be read. */
export type Figures = { entry: string; overview: string } | { error: string }

export function titleIn(figures: Figures | undefined): string | null {
  return figures && 'entry' in figures ? (JSON.parse(figures.entry) as { title: string | null }).title : null
}

/** Stands for the head of a file that is no log. That of a log that cannot be read is empty. */
const STRANGER = 'null'
/** Many a file of this name is no log, so one that cannot be read is not taken for a damaged log. */
const DOCUMENT = /\.json(\.[a-z]+)?$/i

const stampOf = ({ bytes, modified }: Log): string => `${bytes}-${+modified}`

export function familyStampOf(session: Session): string {
  if (session.relatives.length === 0) return stampOf(session)
  return createHash('sha1').update([session, ...session.relatives].map(log => log.path + stampOf(log)).join()).digest('hex')
}

export class Shelf {
  #isChanged = false

  constructor(
    private readonly cache: Cache,
    private readonly prices: Prices,
  ) {}

  /** Reads a file's start, unless that is known. */
  learn(log: Log): Learnt {
    const [known, stamp] = [this.cache.logs.get(log.path), stampOf(log)]
    if (known?.stamp === stamp) return known
    const learnt = { stamp, head: '', familyStamp: '', entry: '', overview: '' }
    try {
      learnt.head = headOf(onDisk(log)) ?? STRANGER
    } catch {
      learnt.head = DOCUMENT.test(log.path) ? STRANGER : ''
    }
    this.cache.logs.set(log.path, learnt)
    this.#isChanged = true
    return learnt
  }

  /** A session for each file that is a log, the last written first. */
  sessionsAmong(files: Log[]): Session[] {
    const logs = files.filter(log => this.learn(log).head !== STRANGER).sort(lastWrittenFirst)
    const paths = logs.map(({ path }) => path.replaceAll('\\', '/'))
    const sessions = new Map(logs.map((log, place): [string | undefined, Session] => [paths[place], { ...log, relatives: [], headsFamily: false }]))
    const grouped = JSON.parse(groupLogs(paths, logs.map(log => this.learn(log).head))) as { paths: string[]; parent: string | null; headsFamily: boolean }[]
    for (const { paths, parent, headsFamily } of grouped) {
      const [own, ...relatives] = paths.flatMap(path => sessions.get(path) ?? [])
      if (own) Object.assign(own, { relatives, headsFamily, parent: sessions.get(parent ?? undefined)?.path })
      // A file of only a subagent's lines is no session of its own. Any other is put right in its turn.
      for (const relative of relatives) relative.parent ??= own?.path
    }
    return [...sessions.values()]
  }

  /** Whether it says that some other session started it. */
  isOffshoot(log: Log): boolean {
    const { head } = this.learn(log)
    return head !== '' && (JSON.parse(head) as { isOffshoot: boolean }).isOffshoot
  }

  /** With `mustBeWhole`, there are none if a subagent's log is not among its relatives. */
  figuresOf(session: Session, mustBeWhole = false): Figures | undefined {
    const [learnt, familyStamp] = [this.learn(session), familyStampOf(session)]
    if (learnt.familyStamp === familyStamp && !mustBeWhole) return learnt
    try {
      const lines = withLog(session, open => (mustBeWhole && open.lacksLogs() ? [] : open.figures(this.prices.table)), session.relatives)
      const [entry, overview] = lines.map(printableJson)
      if (entry === undefined || overview === undefined) return undefined
      this.#isChanged ||= learnt.familyStamp !== familyStamp
      return Object.assign(learnt, { familyStamp, entry, overview })
    } catch (error) {
      return { error: causeOf(error).replace(`${session.path}: `, '') }
    }
  }

  /** Writes the cache, without the files that are gone. */
  save(files: Log[]): void {
    const paths = new Set(files.map(({ path }) => path))
    for (const path of this.cache.logs.keys()) if (!paths.has(path)) this.#isChanged = this.cache.logs.delete(path)
    if (this.#isChanged) this.cache.save()
    this.#isChanged = false
  }
}
