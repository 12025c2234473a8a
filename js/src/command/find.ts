// Finds the logs that a path means.

import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, sep } from 'node:path'
import { attachmentsOf, currentLogs, homes, mayBeLog } from '../engine.js'
import { DiskFile } from './disk.js'
import type { Home } from './engine-types.js'
import { about, causeOf, say, warn } from './words.js'

const LOG_NAME = /^(?!\._).*\.(jsonl?(\.(zstd?|gz))?|zip)$/i
const SKIPPED_FOLDERS = new Set(['node_modules', '.git', '__MACOSX'])

/** Where the agents keep their logs, whether or not those folders are there. */
export function agentFolders(): string[] {
  const known = JSON.parse(homes()) as Home[]
  return known.map(({ variable, usual, logs }) => join(process.env[variable] || join(homedir(), usual), logs))
}

function orSkip(path: string, isQuiet: boolean, read: () => DiskFile[]): DiskFile[] {
  try {
    return read()
  } catch (error) {
    if (!isQuiet) warn(say(`Skipped ${path}: ${causeOf(error)}`, `已跳过 ${path}：${causeOf(error)}`))
    return []
  }
}

/** Links are not followed, so nothing outside the folder is ever listed. Files whose names sort before `firstName` are left out. */
export function logsBeneath(folder: string, { depth = Infinity, isQuiet = false, firstName = '' } = {}): DiskFile[] {
  const entries = readdirSync(folder, { withFileTypes: true })
  const named = entries.filter(entry => entry.name >= firstName && LOG_NAME.test(entry.name) && mayBeLog(entry.name))
  for (const link of named.filter(entry => !isQuiet && entry.isSymbolicLink())) {
    const path = join(folder, link.name)
    warn(say(`Skipped ${path}: It is a link. Name it directly to open it.`, `已跳过 ${path}：这是链接。直接指定它即可打开。`))
  }
  const names = named.filter(entry => entry.isFile()).map(entry => entry.name)
  const files = names.length > 1 ? currentLogs(names) : names
  const beneath = entries.filter(entry => depth > 0 && entry.isDirectory() && !SKIPPED_FOLDERS.has(entry.name))
  const attachments = new Set(beneath.length > 0 ? files.flatMap(name => attachmentsOf(name)) : [])
  const folders = beneath.filter(entry => !attachments.has(entry.name))
  // The folder's path is already tidy, and `join` would tidy it again for each of thousands of files.
  const prefix = folder.endsWith(sep) ? folder : folder + sep
  return [
    ...files.map(name => prefix + name).flatMap(path => orSkip(path, isQuiet, () => [new DiskFile(path)])),
    ...folders.map(({ name }) => prefix + name).flatMap(path => orSkip(path, isQuiet, () => logsBeneath(path, { depth: depth - 1, isQuiet, firstName }))),
  ]
}

/** A file, or the files beneath a folder that are named as logs are. */
export function logsAt(given: string, isQuiet = false): DiskFile[] {
  return about(given, () => {
    const path = realpathSync(given)
    const kind = statSync(path)
    if (kind.isFile()) return [new DiskFile(path)]
    if (!kind.isDirectory()) throw new Error(say('It is neither a file nor a folder.', '这既不是文件，也不是文件夹。'))
    return logsBeneath(path, { isQuiet })
  })
}

export function eachOnce(files: DiskFile[]): DiskFile[] {
  return [...new Map(files.map(file => [file.path, file])).values()]
}

/** The logs in those of some folders that are there. */
export function logsInAny(folders: string[], isQuiet = false): DiskFile[] {
  return eachOnce(folders.filter(existsSync).flatMap(folder => orSkip(folder, isQuiet, () => logsAt(folder, isQuiet))))
}

export const lastWrittenFirst = (first: DiskFile, second: DiskFile): number => second.modified - first.modified
