// Walks a folder, and lists the logs beneath it.

import { type Dirent, readdirSync } from 'node:fs'
import { join, sep } from 'node:path'
import { attachmentsOf, currentLogs, mayBeLog } from './engine.js'
import { isNamedAsDatabase, sessionsIn } from './database.js'
import { diskFileAt, type LogFile } from './disk.js'
import { causeOf } from './errors.js'
import { say } from './language.js'
import { warn } from './terminal.js'

/** OpenClaw renames a finished session to `ID.jsonl.reset.TIME` or `ID.jsonl.deleted.TIME`. */
const LOG_NAME = /^(?!\._).*\.(jsonl?(\.(zstd?|gz))?|zip|jsonl\.(reset|deleted)\..+)$/i
const SKIPPED_FOLDERS = new Set(['node_modules', '.git', '__MACOSX'])

export interface ListingOptions {
  /** No warning is printed for what is skipped. */
  isQuiet?: boolean
}

interface WalkOptions extends ListingOptions {
  /** How many levels of folders to go down. */
  depth?: number
  /** Files whose names sort before this are left out. */
  firstName?: string
}

/** Each path is warned of once, though an agent's variable can name what is also in its usual folder. */
const warnedPaths = new Set<string>()

/** The logs that `list` finds at a path, or none if it fails. */
export function listOrSkip(path: string, { isQuiet }: ListingOptions, list: (path: string) => LogFile[]): LogFile[] {
  try {
    return list(path)
  } catch (error) {
    if (!isQuiet && !warnedPaths.has(path)) {
      warnSkipped(path, causeOf(error))
      warnedPaths.add(path)
    }
    return []
  }
}

/** Links are not followed, so nothing outside the folder is ever listed. */
export function logsBeneath(folder: string, options: WalkOptions): LogFile[] {
  const { depth = Infinity, firstName = '' } = options
  const entries = readdirSync(folder, { withFileTypes: true })
  const namedAsLogs = entries.filter(({ name }) => name >= firstName && LOG_NAME.test(name) && mayBeLog(name))
  if (!options.isQuiet) warnOfLinks(folder, namedAsLogs)

  const allLogNames = fileNamesOf(namedAsLogs)
  const logNames = allLogNames.length > 1 ? currentLogs(allLogNames) : allLogNames
  const databaseNames = fileNamesOf(entries).filter(isNamedAsDatabase)
  const folderNames = depth > 0 ? foldersToWalk(entries, logNames) : []

  // The folder's path is already tidy, and `join` would tidy it again for each of thousands of files.
  const prefix = folder.endsWith(sep) ? folder : folder + sep
  const listEach = (names: string[], list: (path: string) => LogFile[]) =>
    names.flatMap(name => listOrSkip(prefix + name, options, list))
  const files = listEach(logNames, path => [diskFileAt(path)])
  const storedSessions = listEach(databaseNames, sessionsIn)
  const deeperLogs = listEach(folderNames, path => logsBeneath(path, { ...options, depth: depth - 1 }))
  return [...files, ...storedSessions, ...deeperLogs]
}

function fileNamesOf(entries: Dirent[]): string[] {
  return entries.filter(entry => entry.isFile()).map(entry => entry.name)
}

/** Leaves out the folders that hold the attachments of the logs beside them. */
function foldersToWalk(entries: Dirent[], logNames: string[]): string[] {
  const folders = entries.filter(entry => entry.isDirectory() && !SKIPPED_FOLDERS.has(entry.name))
  if (folders.length === 0) return []
  const attachmentFolders = new Set(logNames.flatMap(name => attachmentsOf(name)))
  return folders.map(entry => entry.name).filter(name => !attachmentFolders.has(name))
}

function warnOfLinks(folder: string, entries: Dirent[]): void {
  for (const entry of entries) {
    if (!entry.isSymbolicLink()) continue
    const cause = say('It is a link. Name it directly to open it.', '这是链接。直接指定它即可打开。')
    warnSkipped(join(folder, entry.name), cause)
  }
}

function warnSkipped(path: string, cause: string): void {
  warn(say(`Skipped ${path}: ${cause}`, `已跳过 ${path}：${cause}`))
}
