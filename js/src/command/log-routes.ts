// The addresses beneath `/logs/`: each session's log, its subagents' logs, and what the files around it show.

import { statSync } from 'node:fs'
import { dirname, relative } from 'node:path'
import type { ChosenSession } from './engine.js'
import type { CacheFile } from './cache.js'
import { storedSessionAt } from './database.js'
import type { Location } from './engine-types.js'
import { useAndFree } from '../free.js'
import type { Route } from './server.js'

/** The sessions that are served, by number. */
export interface ServedSessions {
  /** Undefined if there is no session of that number. */
  locationOf(number: number): Location | undefined
  /** The caller frees the session. */
  sessionWithRelatives(number: number): Promise<ChosenSession | undefined>
  /** The cache of the sessions that have been asked for. */
  cacheFile(): CacheFile
}

const LOG_PATH = /^\/logs\/(\d{1,9})(?:\/(relatives|facts|\d{1,9}))?$/

/** The session's own log, and then its subagents' logs. */
export function locationsOf(session: ChosenSession): Location[] {
  return JSON.parse(session.locations()) as Location[]
}

/** A log's size now, by which a page that follows the log sees that it has grown. */
function sizeOf({ path, inArchive }: Location): number {
  if (inArchive) return inArchive.end - inArchive.start
  const storedSession = storedSessionAt(path)
  if (storedSession) return storedSession.text().length
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0
}

export class LogRoutes {
  readonly #sessions: ServedSessions
  /** The subagents' logs that have been listed for a page, by number. */
  readonly #relatives: Location[] = []
  readonly #relativeNumbersByPath = new Map<string, number>()

  constructor(sessions: ServedSessions) {
    this.#sessions = sessions
  }

  find(path: string): Route | undefined {
    const [, digits, subPath] = LOG_PATH.exec(path) ?? []
    if (digits === undefined) return undefined
    const number = Number(digits)
    const ownLog = this.#sessions.locationOf(number)
    if (!ownLog) return undefined
    if (subPath === undefined) {
      const headers = { 'sublane-relatives': `${number}/relatives`, 'sublane-facts': `${number}/facts` }
      return { log: ownLog, headers }
    }
    if (subPath === 'relatives') return { json: () => this.#listRelatives(number, ownLog) }
    if (subPath === 'facts') return { json: query => this.#outsideFacts(number, query.get('compared')) }
    const relativeLog = this.#relatives[Number(subPath)]
    return relativeLog ? { log: relativeLog, headers: {} } : undefined
  }

  async #withSession<Value>(number: number, use: (session: ChosenSession) => Value): Promise<Value | undefined> {
    const session = await this.#sessions.sessionWithRelatives(number)
    return session ? useAndFree(session, use) : undefined
  }

  async #listRelatives(number: number, ownLog: Location): Promise<string> {
    const locations = (await this.#withSession(number, locationsOf)) ?? []
    const relatives = locations.slice(1).map(location => {
      const relativeNumber = this.#registerRelative(location)
      const path = relative(dirname(ownLog.path), location.path)
      return { path, url: String(relativeNumber), bytes: sizeOf(location) }
    })
    return JSON.stringify(relatives)
  }

  /** Returns the number that the log is served under, which stays the same for its path. */
  #registerRelative(location: Location): number {
    const number = this.#relativeNumbersByPath.get(location.path) ?? this.#relatives.length
    this.#relativeNumbersByPath.set(location.path, number)
    this.#relatives[number] = location
    return number
  }

  /** A session inherits nothing from the log that it is compared with. */
  async #outsideFacts(number: number, comparedAddress: string | null): Promise<string> {
    const [, comparedDigits] = /logs\/(\d{1,9})$/.exec(comparedAddress ?? '') ?? []
    let apartFrom: string | undefined
    if (comparedDigits !== undefined) {
      apartFrom = await this.#withSession(Number(comparedDigits), session => session.sessionId())
    }
    const session = await this.#sessions.sessionWithRelatives(number)
    if (!session) return '{}'
    const cacheFile = this.#sessions.cacheFile()
    await cacheFile.fill(session.outsideJobs())
    // The session's own work shows which others are worth reading.
    await cacheFile.fill(session.outsideJobs())
    const facts = useAndFree(session, () => session.outsideFacts(apartFrom))
    cacheFile.save()
    return facts
  }
}
