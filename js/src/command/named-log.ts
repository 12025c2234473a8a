// One log, with the files around it: those of its subagents, and of the sessions that it may have copied from.

import { statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { ChosenSession, type OpenLog, surroundingsOf } from './engine.js'
import { CacheFile } from './cache.js'
import { sessionsIn } from './database.js'
import type { LogFile } from './disk.js'
import type { Location, NearbyFolder, Surroundings } from './engine-types.js'
import { withPathInErrors } from './errors.js'
import { logAt, logsInFolders, uniqueByPath } from './find.js'
import { useAndFree } from '../free.js'
import { locationsOf } from './log-routes.js'
import { pipedLogAt } from './pipe.js'
import { isDatabase } from './sqlite.js'
import { savedTimes } from './state-folders.js'
import { logsBeneath } from './walk.js'

const NO_CACHE = new CacheFile(undefined)

interface NamedLogOptions {
  usesCache: boolean
  namedFolder?: string | undefined
  /** A file of its times that is neither beside it nor among the saved ones. */
  timesPath?: string | undefined
  /** Of an archive, the session to read in place of the first. */
  pathInArchive?: string | undefined
}

/** A log that the command line names, itself or as the only session in a folder. */
export class NamedLog {
  readonly #usesCache: boolean
  readonly #namedFolder: string | undefined
  readonly #timesPaths: string[]
  readonly #pathInArchive: string | undefined
  #surroundings: Surroundings | undefined
  #cacheFile: CacheFile | undefined
  #locationInArchive: Location | undefined

  constructor(
    readonly path: string,
    { usesCache, namedFolder, timesPath, pathInArchive }: NamedLogOptions,
  ) {
    this.#usesCache = usesCache
    this.#namedFolder = namedFolder
    this.#timesPaths = timesPath ? [timesPath] : []
    this.#pathInArchive = pathInArchive
  }

  /** Its path, which goes on into the archive if one session there is meant. */
  get name(): string {
    return this.#pathInArchive ?? this.path
  }

  /** Where its own text is. */
  location(): Location | undefined {
    if (!this.#pathInArchive) return { path: this.path, inArchive: null }
    this.#locationInArchive ??= useAndFree(this.session(), locationsOf)[0]
    return this.#locationInArchive
  }

  /** Empty if the log gives none. */
  get sessionId(): string {
    if (this.#pathInArchive) return useAndFree(this.session(), session => session.sessionId())
    return withPathInErrors(this.path, () => this.#readSurroundings().sessionId)
  }

  /** The log's session among the files that are there now. The caller frees it. */
  session(): ChosenSession {
    if (this.#pathInArchive) return ChosenSession.inArchive(logAt(this.path), this.#pathInArchive)
    const searchAreas = this.#searchAreas()
    const neighbours = this.#findNeighbours(searchAreas)
    const cacheFile = neighbours.length > 0 ? this.#cacheFileFor(searchAreas) : NO_CACHE
    return new ChosenSession(logAt(this.path), neighbours, cacheFile.cache)
  }

  /** The paths of the log and of its subagents' logs. */
  familyPaths(): string[] {
    const locations = withPathInErrors(this.path, () => useAndFree(this.session(), locationsOf))
    return locations.map(({ path, inArchive }) => inArchive?.archive ?? path)
  }

  /** The cache that its last `session` went by. */
  get cacheFile(): CacheFile {
    return this.#cacheFile ?? NO_CACHE
  }

  /** Reads the log, uses it, and frees it. `apartFrom` is the id of a session that it inherits nothing from. */
  withOpenLog<Value>(use: (log: OpenLog) => Value, apartFrom?: string): Value {
    return withPathInErrors(this.path, () => {
      const openLog = useAndFree(this.session(), session => session.open(apartFrom))
      this.cacheFile.save()
      return useAndFree(openLog, use)
    })
  }

  /** A log that has only just been begun may not give its session's id yet, so it is read again until it does. */
  #readSurroundings(): Surroundings {
    if (!this.#surroundings?.sessionId) {
      const json = surroundingsOf(logAt(this.path))
      this.#surroundings = JSON.parse(json) as Surroundings
    }
    return this.#surroundings
  }

  /** Where the log's relatives may be, with absolute folders. */
  #searchAreas(): NearbyFolder[] {
    if (pipedLogAt(this.path)) return []
    const ownFolder = dirname(this.path)
    const { vicinities } = this.#readSurroundings()
    return vicinities.map(area => ({ ...area, folder: resolve(ownFolder, area.folder) }))
  }

  #findNeighbours(searchAreas: NearbyFolder[]): LogFile[] {
    if (searchAreas.length === 0) return []
    const found = searchAreas.flatMap(logsInArea)
    // An archive has to be read whole, so only those in the folder that was named are taken.
    const logs = found.filter(file => !/\.zip$/i.test(file.path))
    if (this.#namedFolder) {
      logs.push(...logsInFolders([this.#namedFolder], { isQuiet: true }))
    }
    logs.push(...savedTimes(), ...logsInFolders(this.#timesPaths, { isQuiet: true }))
    return uniqueByPath(logs).filter(file => file.path !== this.path)
  }

  /** Logs whose outermost search area is the same share a cache. */
  #cacheFileFor(searchAreas: NearbyFolder[]): CacheFile {
    const folders = searchAreas.map(area => area.folder)
    folders.sort((first, second) => first.length - second.length)
    const outermost = folders[0] ?? ''
    const key = this.#usesCache ? ['neighbours', outermost] : undefined
    this.#cacheFile ??= new CacheFile(key)
    return this.#cacheFile
  }
}

function logsInArea({ folder, depth, firstName }: NearbyFolder): LogFile[] {
  try {
    if (isDatabase(folder)) return sessionsIn(folder)
    if (!statSync(folder).isDirectory()) return []
    return logsBeneath(folder, { depth, firstName, isQuiet: true })
  } catch {
    return []
  }
}
