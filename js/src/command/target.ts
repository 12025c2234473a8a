// What a command line is about: one log, or the sessions in some folders.

import { realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import { SessionFinder, type Sessions } from '../engine.js'
import { agentFolders } from './agent-folders.js'
import { CacheFile } from './cache.js'
import type { LogFile } from './disk.js'
import { UserError, withPathInErrors } from './errors.js'
import { isFolderOrDatabase, lastWrittenFirst, logsAt, logsInFolders } from './find.js'
import { useAndFree } from './free.js'
import { say } from './language.js'
import { NamedLog } from './named-log.js'
import type { CommandOptions } from './options.js'
import { showProgress } from './progress.js'

/** The folder that the command line names, or else the agents' own folders. */
export class LogFolders {
  /** The logs as they were at the start, the last written first. */
  readonly files: LogFile[]
  readonly cacheFile: CacheFile
  readonly #namedFolder: string | undefined
  readonly #usesCache: boolean
  #sessions: Sessions | undefined

  constructor(
    readonly paths: string[],
    files: LogFile[],
    { usesCache, namedFolder }: { usesCache: boolean; namedFolder?: string },
  ) {
    this.files = files.sort(lastWrittenFirst)
    this.#namedFolder = namedFolder
    this.#usesCache = usesCache
    const cacheKey = usesCache ? paths.map(path => resolve(path)) : undefined
    this.cacheFile = new CacheFile(cacheKey)
  }

  /** Throws if there is no session. */
  sessions(): Sessions {
    if (!this.#sessions) {
      const finder = new SessionFinder(this.files, this.cacheFile.cache)
      const sessions = useAndFree(finder, findSessions)
      if (sessions.familyPaths().length === 0) throw noLogError(this.paths)
      this.#sessions = sessions
    }
    return this.#sessions
  }

  /** A folder that was named, and holds one family, is the same as that family's log. */
  soleLog(): NamedLog | undefined {
    if (this.#namedFolder === undefined) return undefined
    const [first, ...others] = this.sessions().familyPaths()
    if (first === undefined || others.length > 0) return undefined
    this.cacheFile.save()
    return new NamedLog(first, { usesCache: this.#usesCache, namedFolder: realpathSync(this.#namedFolder) })
  }
}

function findSessions(finder: SessionFinder): Sessions {
  const describeProgress = () => {
    const count = finder.unseen()
    return say(`Looking at the files: ${count} to go`, `正在查看文件，还剩 ${count} 个`)
  }
  while (finder.unseen() > 0) {
    showProgress(describeProgress)
    finder.lookAtNext()
  }
  return finder.sessions()
}

/** With no path, the agents' own folders. A named file is taken for a log, so that reading it says what it is. */
export function targetOf(path: string | undefined, { usesCache }: CommandOptions): NamedLog | LogFolders {
  if (path === undefined) {
    const folders = agentFolders()
    const files = logsInFolders(folders)
    if (files.length === 0) throw noLogError(folders)
    return new LogFolders(folders, files, { usesCache })
  }
  const files = withPathInErrors(path, () => logsAt(path))
  const [first] = files
  if (!first) throw noLogError([path])
  if (!isFolderOrDatabase(path)) return new NamedLog(first.path, { usesCache })
  return new LogFolders([path], files, { usesCache, namedFolder: path })
}

/** The log that a path means. A folder must hold one family. */
export function oneLogAt(path: string, options: CommandOptions): NamedLog {
  const target = targetOf(path, options)
  if (target instanceof NamedLog) return target
  const log = target.soleLog()
  if (log) return log
  const count = target.sessions().familyPaths().length
  const cause = say(`There are ${count} sessions here. Name one log.`, `这里有 ${count} 个会话，请指定一个日志。`)
  throw new UserError(`${path}: ${cause}`)
}

function noLogError(folders: string[]): UserError {
  const cause =
    folders.length > 1
      ? say('There is no such folder, or no log in any.', '这些文件夹不存在，或其中没有日志。')
      : say('There is no log in this folder.', '此文件夹中没有日志。')
  return new UserError(`${folders.join(', ')}: ${cause}`)
}
