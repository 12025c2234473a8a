// What a command line is about: one log, or the sessions in some folders.

import { realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import { type LastSession, SessionFinder, type Sessions } from './engine.js'
import { agentFolders } from './agent-folders.js'
import { CacheFile } from './cache.js'
import type { LogFile } from './disk.js'
import type { SurveyDetail } from './engine-types.js'
import { UsageError, UserError, withPathInErrors } from './errors.js'
import { isFolderOrDatabase, logsAt, logsInFolders } from './find.js'
import { useAndFree } from '../free.js'
import { say } from './language.js'
import { NamedLog } from './named-log.js'
import { isNarrowed } from './narrowing.js'
import type { CommandOptions, LogChoice } from './options.js'
import { readIfPipe } from './pipe.js'
import type { LoadedPrices } from './prices.js'
import { showProgress, showUnreadCount } from './progress.js'
import { currentProject } from './project.js'
import { withSavedTimes } from './state-folders.js'
import { warn } from './terminal.js'

/** The paths that the command line names, or else the agents' own folders. */
export class LogFolders {
  /** The logs as they were at the start, the last written first, and the saved times. */
  readonly files: LogFile[]
  readonly cacheFile: CacheFile
  readonly #isNamed: boolean
  readonly #usesCache: boolean
  #sessions: Sessions | undefined

  constructor(
    readonly paths: string[],
    files: LogFile[],
    { usesCache, isNamed }: { usesCache: boolean; isNamed: boolean },
  ) {
    this.files = withSavedTimes(files)
    this.#isNamed = isNamed
    this.#usesCache = usesCache
    const cacheKey = usesCache ? paths.map(path => resolve(path)) : undefined
    this.cacheFile = new CacheFile(cacheKey)
  }

  /** Throws if there is no session. */
  sessions(): Sessions {
    this.#sessions ??= useAndFree(new SessionFinder(this.files, this.cacheFile.cache), findSessions)
    if (this.#sessions.familyCount() === 0) throw noLogError(this.paths)
    return this.#sessions
  }

  /** Has the workers do what `sessions` would. With a detail, they read small files through while those are open. */
  async lookAhead(detail?: SurveyDetail): Promise<void> {
    if (this.#sessions) return
    const finder = new SessionFinder(this.files, this.cacheFile.cache)
    await this.cacheFile.fill(finder.lookJobs(detail), showUnseenCount)
    lookAtAll(finder)
    await this.cacheFile.fill(finder.copyJobs())
    this.#sessions = useAndFree(finder, findSessions)
  }

  /** The sessions, once the workers have read them. `withAll` adds those that are part of another's family. */
  async readSessions(detail: SurveyDetail, prices: LoadedPrices, withAll = false): Promise<Sessions> {
    await this.lookAhead(detail)
    const sessions = this.sessions()
    const read = () => this.cacheFile.fill(sessions.figureJobs(detail, withAll, prices.table), showUnreadCount)
    const answerCount = await read()
    // Only now is it known which sessions hold another's work, which their figures must leave out.
    if (answerCount > 0) await read()
    return sessions
  }

  /** Paths that were named, and hold one family, are the same as that family's log. */
  soleLog(): NamedLog | undefined {
    if (!this.#isNamed || this.sessions().familyCount() > 1) return undefined
    const [path = ''] = this.sessions().familyPaths()
    return this.#logAt(path)
  }

  /** Says which session it is. */
  lastLog(): NamedLog {
    const { path, pathInArchive, description, isOfProject } = this.newestSession()
    const name = pathInArchive ?? path
    if (isOfProject) {
      warn(
        say(
          `The last session of this project: ${name} (${description})`,
          `本项目最近的会话：${name}（${description}）`,
        ),
      )
    } else {
      warn(
        say(
          `This project has no session. The last of any project: ${name} (${description})`,
          `本项目没有会话。所有项目中最近的会话：${name}（${description}）`,
        ),
      )
    }
    return this.#logAt(path, pathInArchive)
  }

  newestSession(): LastSession {
    const { root, parents } = currentProject()
    const newest = this.sessions().newest(root, parents)
    if (newest) return newest
    const cause = say('No session here can be read and has any work in it.', '这里没有可读取且含有工作的会话。')
    throw new UserError(`${this.paths.join(', ')}: ${cause}`)
  }

  #logAt(path: string, pathInArchive?: string): NamedLog {
    this.cacheFile.save()
    const namedFolder = this.#isNamed ? this.paths.find(isFolderOrDatabase) : undefined
    return new NamedLog(path, {
      usesCache: this.#usesCache,
      namedFolder: namedFolder && realpathSync(namedFolder),
      pathInArchive,
    })
  }
}

function showUnseenCount(count: number): void {
  showProgress(() => say(`Looking at the files: ${count} to go`, `正在查看文件，还剩 ${count} 个`))
}

function lookAtAll(finder: SessionFinder): void {
  while (finder.unseen() > 0) {
    showUnseenCount(finder.unseen())
    finder.lookAtNext()
  }
}

function findSessions(finder: SessionFinder): Sessions {
  lookAtAll(finder)
  return finder.sessions()
}

export type Target = NamedLog | LogFolders

export function targetOf({ paths, isLast }: LogChoice, options: CommandOptions): Target {
  const target = targetAt(paths, options)
  if (!isLast) return target
  if (target instanceof LogFolders) return target.lastLog()
  throw new UsageError(
    '--last stands for a log. Give it a folder, or no path.',
    '--last 用于代替日志，只能与文件夹同用，或不带路径。',
  )
}

function targetAt(paths: string[], { usesCache }: CommandOptions): Target {
  if (paths.length === 0) {
    const folders = agentFolders()
    const files = logsInFolders(folders)
    if (files.length === 0) throw noLogError(folders)
    return new LogFolders(folders, files, { usesCache, isNamed: false })
  }
  const targets = paths.map(path => targetAtPath(path, usesCache))
  const [first, ...others] = targets
  if (first && others.length === 0) return first
  const allPaths = targets.flatMap(target => (target instanceof NamedLog ? target.familyPaths() : target.paths))
  return new LogFolders(allPaths, logsInFolders(allPaths, { isQuiet: true }), { usesCache, isNamed: true })
}

/** A named file is taken for a log, so that reading it says what it is. */
function targetAtPath(path: string, usesCache: boolean): Target {
  const files = withPathInErrors(path, () => {
    readIfPipe(path)
    return logsAt(path)
  })
  const [first] = files
  if (!first) throw noLogError([path])
  if (!isFolderOrDatabase(path)) return new NamedLog(first.path, { usesCache })
  return new LogFolders([path], files, { usesCache, isNamed: true })
}

/** What is to be listed. One log cannot be narrowed, so that is refused. */
export function listTarget(options: CommandOptions): Target {
  const target = targetOf(options.logs, options)
  if (target instanceof LogFolders || !isNarrowed(options.narrowing)) return target
  throw new UsageError(
    '--since, --until and --project need a folder of sessions, --profile or --by.',
    '--since、--until 和 --project 需要与会话文件夹、--profile 或 --by 同用。',
  )
}

/** One log, or the sessions of folders that hold several. `detail` is how those are going to be read. */
export async function logOrSessions(choice: LogChoice, options: CommandOptions, detail: SurveyDetail): Promise<Target> {
  const target = targetOf(choice, options)
  if (target instanceof LogFolders) await target.lookAhead(detail)
  return soleLogOrAll(target)
}

function soleLogOrAll(target: Target): Target {
  return target instanceof NamedLog ? target : (target.soleLog() ?? target)
}

/** The log that some paths mean. They must hold one family. */
export function oneLog(choice: LogChoice, options: CommandOptions): NamedLog {
  const target = soleLogOrAll(targetOf(choice, options))
  if (target instanceof NamedLog) return target
  const count = target.sessions().familyCount()
  const { path, pathInArchive } = target.newestSession()
  const newest = pathInArchive ?? path
  const cause = say(
    `There are ${count} sessions here. Name one log, or add --last for the newest, which is ${newest}`,
    `这里有 ${count} 个会话。请指定一个日志，或加上 --last 以使用最新的：${newest}`,
  )
  throw new UserError(`${choice.paths.join(', ')}: ${cause}`)
}

function noLogError(folders: string[]): UserError {
  const cause =
    folders.length > 1
      ? say('There is no such folder, or no log in any.', '这些文件夹不存在，或其中没有日志。')
      : say('There is no log in this folder.', '此文件夹中没有日志。')
  return new UserError(`${folders.join(', ')}: ${cause}`)
}
