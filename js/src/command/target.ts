// What a command line is about: one log, or the sessions in some folders.

import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { Cache } from './cache.js'
import { agentFolders, type Log, logsAt, logsInAny } from './find.js'
import type { Options } from './options.js'
import type { Prices } from './prices.js'
import { showProgress } from './progress.js'
import { type Session, Shelf } from './shelf.js'
import { Refusal, say } from './words.js'

export interface Target {
  /** As they were at the start. There is at least one. */
  files: Log[]
  /** Undefined if one file was named. */
  folders: string[] | undefined
  shelf: Shelf
}

export function targetOf(path: string | undefined, { action, wantsAll, usesCache }: Options, prices: Prices): Target {
  // The `--json` list is of dsh's sessions unless all are asked for.
  const isWanted = ({ variable }: { variable: string }) => wantsAll || action !== 'json' || variable === 'DSH_HOME'
  const folders = path === undefined ? agentFolders().filter(isWanted).map(({ folder }) => folder) : [path]
  const [only, ...others] = folders
  const files = only !== undefined && others.length === 0 ? logsAt(only) : logsInAny(folders)
  if (files.length === 0) throw noLogIn(folders)
  const resolved = path !== undefined && statSync(path).isFile() ? undefined : folders.map(folder => resolve(folder))
  return { files, folders: resolved, shelf: new Shelf(new Cache(usesCache ? resolved : undefined, prices), prices) }
}

function noLogIn(folders: string[]): Refusal {
  const [english, chinese] = folders.length > 1 ? ['There is no such folder, or no log in any.', '这些文件夹不存在，或其中没有日志。'] : ['There is no log in this folder.', '此文件夹中没有日志。']
  return new Refusal(`${folders.join(', ')}: ${say(english, chinese)}`)
}

/** At least one. A file that was named is taken for a log, so that reading it says what it is. */
export function sessionsOf({ files, folders, shelf }: Target): Session[] {
  if (!folders) return files.map(file => ({ ...file, relatives: [], headsFamily: true }))
  for (const [place, file] of files.entries()) {
    showProgress(() => say(`Looking at ${place} of ${files.length} files`, `正在查看第 ${place} 个文件，共 ${files.length} 个`))
    shelf.learn(file)
  }
  const sessions = shelf.sessionsAmong(files)
  if (sessions.length === 0) throw noLogIn(folders)
  return sessions
}

/** The log that a path means. A folder must hold one family. */
export function oneLogAt(path: string, options: Options, prices: Prices): Log {
  const [first, ...others] = sessionsOf(targetOf(path, { ...options, usesCache: false }, prices)).filter(session => session.headsFamily)
  const count = others.length + 1
  if (!first || count > 1) throw new Refusal(`${path}: ${say(`There are ${count} sessions here. Name one log.`, `这里有 ${count} 个会话，请指定一个日志。`)}`)
  return first
}
