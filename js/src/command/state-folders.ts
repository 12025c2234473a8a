// Where recordings are kept: those of `sublane record`, and the dsh plugin's.

import { homedir } from 'node:os'
import { join } from 'node:path'
import type { LogFile } from './disk.js'
import { lastWrittenFirst, logsInFolders, uniqueByPath } from './find.js'

export function stateFolder(name: 'times' | 'traces'): string {
  const stateHome = process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state')
  return join(stateHome, 'sublane', name)
}

/** Each names its sessions, so all of them are offered with any log. */
export function savedTimes(): LogFile[] {
  const dshHome = process.env.DSH_HOME || join(homedir(), '.dsh')
  return logsInFolders([stateFolder('times'), join(dshHome, 'sublane', 'timings')], { isQuiet: true })
}

/** Some logs, the last written first, and then the saved times. */
export function withSavedTimes(logs: LogFile[]): LogFile[] {
  return uniqueByPath([...logs.sort(lastWrittenFirst), ...savedTimes()])
}
