// The addresses beneath `/logs/`: each session's log, its subagents' logs, and what the files around it show.

import { statSync } from 'node:fs'
import { dirname, relative } from 'node:path'
import type { ChosenSession } from '../engine.js'
import { storedSessionAt } from './database.js'
import type { Location } from './engine-types.js'
import { freeing } from './named-log.js'
import type { Route } from './server.js'

/** The sessions that are served, by number. The caller frees each. */
export interface ServedSessions {
  /** Undefined if there is none of that number. */
  locationOf(number: number): Location | undefined
  /** With all its relatives. */
  wholeSession(number: number): Promise<ChosenSession | undefined>
  saveCache(): void
}

const LOG_PATH = /^\/logs\/(\d{1,9})(?:\/(relatives|facts|\d{1,9}))?$/

export const locationsOf = (session: ChosenSession): Location[] => JSON.parse(session.locations()) as Location[]

/** Its size now, by which a page that follows it sees that it has grown. */
function sizeOf({ path, inArchive }: Location): number {
  if (inArchive) return inArchive.end - inArchive.start
  return storedSessionAt(path)?.text().length ?? statSync(path, { throwIfNoEntry: false })?.size ?? 0
}

export class LogRoutes {
  readonly #sessions: ServedSessions
  /** The subagents' logs that a page has been told of, by number. */
  readonly #relatives: Location[] = []
  readonly #relativeNumbers = new Map<string, number>()

  constructor(sessions: ServedSessions) {
    this.#sessions = sessions
  }

  find(path: string): Route | undefined {
    const [, digits, part] = LOG_PATH.exec(path) ?? []
    if (digits === undefined) return undefined
    const number = Number(digits)
    const own = this.#sessions.locationOf(number)
    if (!own) return undefined
    if (part === undefined)
      return { log: own, headers: { 'sublane-relatives': `${number}/relatives`, 'sublane-facts': `${number}/facts` } }
    if (part === 'relatives') return { json: () => this.#listRelatives(number, own) }
    if (part === 'facts') return { json: query => this.#outsideFacts(number, query.get('compared')) }
    const location = this.#relatives[Number(part)]
    return location && { log: location, headers: {} }
  }

  async #withSession<Value>(number: number, use: (session: ChosenSession) => Value): Promise<Value | undefined> {
    const session = await this.#sessions.wholeSession(number)
    return session && freeing(session, use)
  }

  async #listRelatives(number: number, own: Location): Promise<string> {
    const [, ...relatives] = (await this.#withSession(number, locationsOf)) ?? []
    const listed = relatives.map(location => {
      const relativeNumber = this.#relativeNumbers.get(location.path) ?? this.#relatives.length
      this.#relativeNumbers.set(location.path, relativeNumber)
      this.#relatives[relativeNumber] = location
      return { path: relative(dirname(own.path), location.path), url: String(relativeNumber), bytes: sizeOf(location) }
    })
    return JSON.stringify(listed)
  }

  /** `compared` is the address of a log that it is compared with, and so inherits nothing from. */
  async #outsideFacts(number: number, compared: string | null): Promise<string> {
    const [, digits] = /logs\/(\d{1,9})$/.exec(compared ?? '') ?? []
    const apartFrom =
      digits === undefined ? undefined : await this.#withSession(Number(digits), session => session.sessionId())
    const facts = await this.#withSession(number, session => session.outsideFacts(apartFrom))
    this.#sessions.saveCache()
    return facts ?? '{}'
  }
}
