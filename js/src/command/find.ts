// Finds the logs that a path means.

import { accessSync, constants, existsSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { attachmentsOf, currentLogs, homes, mayBeLog } from '../engine.js'
import { about, causeOf, say, warn } from './words.js'

export interface Log {
  /** Absolute, with links resolved. */
  path: string
  modified: Date
  bytes: number
}

const LOG_NAME = /^(?!\._).*\.(jsonl?(\.(zstd?|gz))?|zip)$/i
const SKIPPED_FOLDERS = new Set(['node_modules', '.git', '__MACOSX'])

/** Where the agents keep their logs, whether or not those folders are there. */
export function agentFolders(): { variable: string; folder: string }[] {
  const known = JSON.parse(homes()) as { variable: string; usual: string; logs: string }[]
  return known.map(({ variable, usual, logs }) => ({ variable, folder: join(process.env[variable] || join(homedir(), usual), logs) }))
}

function logAt(path: string): Log {
  accessSync(path, constants.R_OK)
  const { mtime, size } = statSync(path)
  return { path, modified: mtime, bytes: size }
}

function orSkip(path: string, isQuiet: boolean, read: () => Log[]): Log[] {
  try {
    return read()
  } catch (error) {
    if (!isQuiet) warn(say(`Skipped ${path}: ${causeOf(error)}`, `已跳过 ${path}：${causeOf(error)}`))
    return []
  }
}

/** Links are not followed, so nothing outside the folder is ever listed. */
export function logsBeneath(folder: string, { depth = Infinity, isQuiet = false } = {}): Log[] {
  const entries = readdirSync(folder, { withFileTypes: true })
  const named = entries.filter(entry => LOG_NAME.test(entry.name) && mayBeLog(entry.name))
  for (const link of named.filter(entry => !isQuiet && entry.isSymbolicLink())) {
    const path = join(folder, link.name)
    warn(say(`Skipped ${path}: It is a link. Name it directly to open it.`, `已跳过 ${path}：这是链接。直接指定它即可打开。`))
  }
  const files = currentLogs(named.filter(entry => entry.isFile()).map(entry => entry.name))
  const beneath = entries.filter(entry => depth > 0 && entry.isDirectory() && !SKIPPED_FOLDERS.has(entry.name))
  const attachments = new Set(beneath.length > 0 ? files.flatMap(name => attachmentsOf(name)) : [])
  const folders = beneath.filter(entry => !attachments.has(entry.name))
  return [
    ...files.map(name => join(folder, name)).flatMap(path => orSkip(path, isQuiet, () => [logAt(path)])),
    ...folders.map(({ name }) => join(folder, name)).flatMap(path => orSkip(path, isQuiet, () => logsBeneath(path, { depth: depth - 1, isQuiet }))),
  ]
}

/** A file, or the files beneath a folder that are named as logs are. */
export function logsAt(given: string, isQuiet = false): Log[] {
  return about(given, () => {
    const path = realpathSync(given)
    const kind = statSync(path)
    if (kind.isFile()) return [logAt(path)]
    if (!kind.isDirectory()) throw new Error(say('It is neither a file nor a folder.', '这既不是文件，也不是文件夹。'))
    return logsBeneath(path, { isQuiet })
  })
}

/** The logs in those of some folders that are there, each once. */
export function logsInAny(folders: string[], isQuiet = false): Log[] {
  const logs = folders.filter(existsSync).flatMap(folder => orSkip(folder, isQuiet, () => logsAt(folder, isQuiet)))
  return [...new Map(logs.map(log => [log.path, log])).values()]
}

export const lastWrittenFirst = (first: Log, second: Log): number => second.modified.getTime() - first.modified.getTime()
