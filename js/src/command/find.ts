// Finds the logs that a path means.

import { existsSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { sessionsIn, storedSessionAt } from './database.js'
import { diskFileAt, type LogFile } from './disk.js'
import { say } from './language.js'
import { pipedLogAt } from './pipe.js'
import { isDatabase } from './sqlite.js'
import { type ListingOptions, listOrSkip, logsBeneath } from './walk.js'

/** One log as it is now, by the path that it was listed with. */
export function logAt(path: string): LogFile {
  return pipedLogAt(path) ?? storedSessionAt(path) ?? diskFileAt(path)
}

function isInDatabase(path: string): boolean {
  return isDatabase(dirname(path))
}

export function isFolderOrDatabase(path: string): boolean {
  if (pipedLogAt(path) || isInDatabase(path)) return false
  return statSync(path).isDirectory() || isDatabase(path)
}

/** One log, the sessions in a database, or the files beneath a folder that are named as logs are. */
export function logsAt(path: string, options: ListingOptions = {}): LogFile[] {
  const pipedLog = pipedLogAt(path)
  if (pipedLog) return [pipedLog]
  if (isInDatabase(path)) {
    const database = realpathSync(dirname(path))
    return [logAt(join(database, basename(path)))]
  }
  const realPath = realpathSync(path)
  const stats = statSync(realPath)
  if (stats.isFile()) return isDatabase(realPath) ? sessionsIn(realPath) : [diskFileAt(realPath)]
  if (!stats.isDirectory()) throw new Error(say('It is neither a file nor a folder.', '这既不是文件，也不是文件夹。'))
  return logsBeneath(realPath, options)
}

/** The logs at some paths. A path that is not there is passed over. */
export function logsInFolders(folders: string[], options: ListingOptions = {}): LogFile[] {
  const existing = folders.filter(path => pipedLogAt(path) || existsSync(path) || isInDatabase(path))
  const logs = existing.flatMap(folder => listOrSkip(folder, options, () => logsAt(folder, options)))
  return uniqueByPath(logs)
}

export function uniqueByPath(files: LogFile[]): LogFile[] {
  const byPath = new Map<string, LogFile>()
  for (const file of files) byPath.set(file.path, file)
  return [...byPath.values()]
}

export function lastWrittenFirst(first: LogFile, second: LogFile): number {
  return second.modified - first.modified
}
