// One log, with the files around it: those of its subagents, and of the sessions that it may have copied from.

import { statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { ChosenSession, type OpenLog, surroundingsOf } from '../engine.js'
import { CacheFile } from './cache.js'
import { sessionsIn } from './database.js'
import type { LogFile } from './disk.js'
import type { Surroundings, Vicinity } from './engine-types.js'
import { eachOnce, logAt, logsBeneath, logsInAny } from './find.js'
import { isDatabase } from './sqlite.js'
import { about } from './words.js'

const NO_CACHE = new CacheFile(undefined)

export class NamedLog {
  readonly #usesCache: boolean
  readonly #folder: string | undefined
  #surroundings: Surroundings | undefined
  #cacheFile: CacheFile | undefined

  /** `folder` is the one that was named, if this is the only session in it. */
  constructor(
    readonly path: string,
    { usesCache, folder }: { usesCache: boolean; folder?: string },
  ) {
    this.#usesCache = usesCache
    this.#folder = folder
  }

  /** Empty if the log gives none. */
  get sessionId(): string {
    return about(this.path, () => this.#surroundingsNow().sessionId)
  }

  /** A log that has only just been begun may not say yet whose it is, so that answer is not kept. */
  #surroundingsNow(): Surroundings {
    if (!this.#surroundings?.sessionId)
      this.#surroundings = JSON.parse(surroundingsOf(logAt(this.path))) as Surroundings
    return this.#surroundings
  }

  /** With absolute folders. */
  #vicinities(): Vicinity[] {
    return this.#surroundingsNow().vicinities.map(vicinity => ({
      ...vicinity,
      folder: resolve(dirname(this.path), vicinity.folder),
    }))
  }

  #neighbours(vicinities: Vicinity[]): LogFile[] {
    const found = vicinities.flatMap(({ folder, depth, firstName }): LogFile[] => {
      try {
        if (isDatabase(folder)) return sessionsIn(folder)
        return statSync(folder).isDirectory() ? logsBeneath(folder, { depth, firstName, isQuiet: true }) : []
      } catch {
        return []
      }
    })
    // An archive has to be read whole, so only those in the folder that was named are taken.
    const logs = found.filter(file => !/\.zip$/i.test(file.path))
    if (this.#folder && vicinities.length > 0) logs.push(...logsInAny([this.#folder], true))
    return eachOnce(logs).filter(file => file.path !== this.path)
  }

  /** Logs that share their outermost vicinity share a cache. */
  #cacheFileFor(vicinities: Vicinity[]): CacheFile {
    const [outermost = ''] = vicinities
      .map(({ folder }) => folder)
      .sort((first, second) => first.length - second.length)
    return (this.#cacheFile ??= new CacheFile(this.#usesCache ? ['neighbours', outermost] : undefined))
  }

  /** Its session among the files that are there now. The caller frees it. */
  session(): ChosenSession {
    const vicinities = this.#vicinities()
    const neighbours = this.#neighbours(vicinities)
    const { cache } = neighbours.length > 0 ? this.#cacheFileFor(vicinities) : NO_CACHE
    return new ChosenSession(logAt(this.path), neighbours, cache)
  }

  saveCache(): void {
    this.#cacheFile?.save()
  }

  /** Reads it, uses it, and lets it go. `apartFrom` is the id of a session that it inherits nothing from. */
  withLog<Value>(use: (log: OpenLog) => Value, apartFrom?: string): Value {
    return about(this.path, () => {
      const log = freeing(this.session(), session => session.open(apartFrom))
      this.saveCache()
      return freeing(log, use)
    })
  }
}

/** Uses something that the WebAssembly holds, and then frees it. */
export function freeing<Held extends { free(): void }, Value>(held: Held, use: (held: Held) => Value): Value {
  try {
    return use(held)
  } finally {
    held.free()
  }
}
