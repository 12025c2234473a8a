// What a command line is about: one log, or the sessions in some folders.

import { realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import { SessionFinder, type Sessions } from '../engine.js'
import { CacheFile } from './cache.js'
import type { LogFile } from './disk.js'
import { agentFolders, holdsMany, lastWrittenFirst, logsAt, logsInAny } from './find.js'
import { freeing, NamedLog } from './named-log.js'
import type { Options } from './options.js'
import { showProgress } from './progress.js'
import { about, Refusal, say } from './words.js'

export class Folders {
  readonly cacheFile: CacheFile
  #sessions: Sessions | undefined

  /** `files` are as they were at the start, the last written first. `isNamed` is false for the agents' own folders. */
  constructor(
    readonly paths: string[],
    readonly files: LogFile[],
    readonly isNamed: boolean,
    readonly usesCache: boolean,
  ) {
    this.cacheFile = new CacheFile(usesCache ? paths.map(path => resolve(path)) : undefined)
  }

  /** There is at least one. */
  sessions(): Sessions {
    this.#sessions ??= freeing(new SessionFinder(this.files, this.cacheFile.cache), finder => {
      while (finder.unseen() > 0) {
        showProgress(() =>
          say(`Looking at the files: ${finder.unseen()} to go`, `正在查看文件，还剩 ${finder.unseen()} 个`),
        )
        finder.lookAtNext()
      }
      const sessions = finder.sessions()
      if (sessions.familyPaths().length === 0) throw noLogIn(this.paths)
      return sessions
    })
    return this.#sessions
  }

  /** A folder that was named, and holds one family, is the same as that family's log. */
  soleLog(): NamedLog | undefined {
    const [folder] = this.paths
    if (!this.isNamed || folder === undefined) return undefined
    const [first, ...others] = this.sessions().familyPaths()
    if (first === undefined || others.length > 0) return undefined
    this.cacheFile.save()
    return new NamedLog(first, { usesCache: this.usesCache, folder: realpathSync(folder) })
  }
}

/** With no path, the agents' own folders. A file that is named is taken for a log, so that reading it says what it is. */
export function targetOf(path: string | undefined, { usesCache }: Options): NamedLog | Folders {
  const paths = path === undefined ? agentFolders() : [path]
  const files = path === undefined ? logsInAny(paths) : about(path, () => logsAt(path))
  const [first] = files
  if (!first) throw noLogIn(paths)
  if (path !== undefined && !holdsMany(path)) return new NamedLog(first.path, { usesCache })
  return new Folders(paths, files.sort(lastWrittenFirst), path !== undefined, usesCache)
}

function noLogIn(folders: string[]): Refusal {
  const cause =
    folders.length > 1
      ? say('There is no such folder, or no log in any.', '这些文件夹不存在，或其中没有日志。')
      : say('There is no log in this folder.', '此文件夹中没有日志。')
  return new Refusal(`${folders.join(', ')}: ${cause}`)
}

/** The log that a path means. A folder must hold one family. */
export function oneLogAt(path: string, options: Options): NamedLog {
  const target = targetOf(path, options)
  if (target instanceof NamedLog) return target
  const log = target.soleLog()
  if (log) return log
  const count = target.sessions().familyPaths().length
  throw new Refusal(
    `${path}: ${say(`There are ${count} sessions here. Name one log.`, `这里有 ${count} 个会话，请指定一个日志。`)}`,
  )
}
