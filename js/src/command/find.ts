// Finds the logs that a path means.

import { accessSync, constants, readdirSync, realpathSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { currentLogs } from '../engine.js'
import { causeOf, Refusal, say, warn } from './words.js'

export interface Log {
  /** Absolute, with links resolved. */
  path: string
  modified: Date
  bytes: number
}

const LOG_NAME = /^(?!\._).*\.(jsonl(\.(zstd?|gz))?|zip)$/i
const SKIPPED_FOLDERS = new Set(['node_modules', '.git', '__MACOSX'])

export const dshSessions = (): string => join(process.env.DSH_HOME || join(homedir(), '.dsh'), 'sessions')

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
  const named = entries.filter(entry => LOG_NAME.test(entry.name))
  for (const link of named.filter(entry => !isQuiet && entry.isSymbolicLink())) {
    const path = join(folder, link.name)
    warn(say(`Skipped ${path}: It is a link. Name it directly to open it.`, `已跳过 ${path}：这是链接。直接指定它即可打开。`))
  }
  const files = currentLogs(named.filter(entry => entry.isFile()).map(entry => entry.name))
  const folders = entries.filter(entry => depth > 0 && entry.isDirectory() && !SKIPPED_FOLDERS.has(entry.name))
  return [
    ...files.map(name => join(folder, name)).flatMap(path => orSkip(path, isQuiet, () => [logAt(path)])),
    ...folders.map(({ name }) => join(folder, name)).flatMap(path => orSkip(path, isQuiet, () => logsBeneath(path, { depth: depth - 1, isQuiet }))),
  ]
}

/** At least one log, with the last written first. */
export function findLogs(given: string): [Log, ...Log[]] {
  try {
    const path = realpathSync(given)
    const kind = statSync(path)
    if (kind.isFile()) return [logAt(path)]
    if (!kind.isDirectory()) throw new Error(say('It is neither a file nor a folder.', '这既不是文件，也不是文件夹。'))
    const [newest, ...rest] = logsBeneath(path).sort((first, second) => +second.modified - +first.modified)
    if (!newest) throw new Error(say('There is no log in this folder.', '此文件夹中没有日志。'))
    return [newest, ...rest]
  } catch (error) {
    throw new Refusal(`${given}: ${causeOf(error)}`)
  }
}
