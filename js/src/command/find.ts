// Finds the logs that a path means.

import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, sep } from 'node:path'
import { attachmentsOf, currentLogs, homes, mayBeLog } from '../engine.js'
import { isNamedAsDatabase, sessionsIn, storedSessionAt } from './database.js'
import { DiskFile, type LogFile } from './disk.js'
import type { Home } from './engine-types.js'
import { isDatabase } from './sqlite.js'
import { causeOf, say, warn } from './words.js'

/** OpenClaw renames a finished session to `ID.jsonl.reset.TIME` or `ID.jsonl.deleted.TIME`. */
const LOG_NAME = /^(?!\._).*\.(jsonl?(\.(zstd?|gz))?|zip|jsonl\.(reset|deleted)\..+)$/i
const SKIPPED_FOLDERS = new Set(['node_modules', '.git', '__MACOSX'])

/** Where the agents keep their logs, whether or not those folders are there. */
export function agentFolders(): string[] {
  const known = JSON.parse(homes()) as Home[]
  return known.flatMap(({ variable, usual, logs, isForDatabases }) => {
    const home = process.env[variable] || (usual === null ? undefined : join(homedir(), usual))
    if (home === undefined) return []
    const folder = join(home, logs)
    return isForDatabases ? databasesIn(folder) : [folder]
  })
}

function databasesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter(isNamedAsDatabase)
      .map(name => join(folder, name))
  } catch {
    return []
  }
}

const skipped = new Set<string>()

function orSkip(path: string, isQuiet: boolean, read: () => LogFile[]): LogFile[] {
  try {
    return read()
  } catch (error) {
    // A variable can name what is also in its usual place.
    if (!isQuiet && !skipped.has(path))
      warn(say(`Skipped ${path}: ${causeOf(error)}`, `已跳过 ${path}：${causeOf(error)}`))
    if (!isQuiet) skipped.add(path)
    return []
  }
}

/** Links are not followed, so nothing outside the folder is ever listed. Files whose names sort before `firstName` are left out. */
export function logsBeneath(folder: string, { depth = Infinity, isQuiet = false, firstName = '' } = {}): LogFile[] {
  const entries = readdirSync(folder, { withFileTypes: true })
  const named = entries.filter(entry => entry.name >= firstName && LOG_NAME.test(entry.name) && mayBeLog(entry.name))
  for (const link of named.filter(entry => !isQuiet && entry.isSymbolicLink())) {
    const path = join(folder, link.name)
    warn(
      say(
        `Skipped ${path}: It is a link. Name it directly to open it.`,
        `已跳过 ${path}：这是链接。直接指定它即可打开。`,
      ),
    )
  }
  const names = named.filter(entry => entry.isFile()).map(entry => entry.name)
  const files = names.length > 1 ? currentLogs(names) : names
  const databases = entries.filter(entry => entry.isFile() && isNamedAsDatabase(entry.name))
  const beneath = entries.filter(entry => depth > 0 && entry.isDirectory() && !SKIPPED_FOLDERS.has(entry.name))
  const attachments = new Set(beneath.length > 0 ? files.flatMap(name => attachmentsOf(name)) : [])
  const folders = beneath.filter(entry => !attachments.has(entry.name))
  // The folder's path is already tidy, and `join` would tidy it again for each of thousands of files.
  const prefix = folder.endsWith(sep) ? folder : folder + sep
  return [
    ...files.map(name => prefix + name).flatMap(path => orSkip(path, isQuiet, () => [new DiskFile(path)])),
    ...databases.map(({ name }) => prefix + name).flatMap(path => orSkip(path, isQuiet, () => sessionsIn(path))),
    ...folders
      .map(({ name }) => prefix + name)
      .flatMap(path => orSkip(path, isQuiet, () => logsBeneath(path, { depth: depth - 1, isQuiet, firstName }))),
  ]
}

/** One log as it is now, by the path that it was listed with. */
export function logAt(path: string): LogFile {
  return storedSessionAt(path) ?? new DiskFile(path)
}

/** Whether a path is a folder or a database, as opposed to one log. */
export function holdsMany(path: string): boolean {
  return !isDatabase(dirname(path)) && (statSync(path).isDirectory() || isDatabase(path))
}

/** One log, the sessions in a database, or the files beneath a folder that are named as logs are. */
export function logsAt(given: string, isQuiet = false): LogFile[] {
  if (isDatabase(dirname(given))) return [logAt(join(realpathSync(dirname(given)), basename(given)))]
  const path = realpathSync(given)
  const kind = statSync(path)
  if (kind.isFile()) return isDatabase(path) ? sessionsIn(path) : [new DiskFile(path)]
  if (!kind.isDirectory()) throw new Error(say('It is neither a file nor a folder.', '这既不是文件，也不是文件夹。'))
  return logsBeneath(path, { isQuiet })
}

export function eachOnce(files: LogFile[]): LogFile[] {
  return [...new Map(files.map(file => [file.path, file])).values()]
}

/** The logs in those of some folders that are there. */
export function logsInAny(folders: string[], isQuiet = false): LogFile[] {
  return eachOnce(folders.filter(existsSync).flatMap(folder => orSkip(folder, isQuiet, () => logsAt(folder, isQuiet))))
}

export const lastWrittenFirst = (first: LogFile, second: LogFile): number => second.modified - first.modified
