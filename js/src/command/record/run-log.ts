// Finds the log that the agent writes while it is recorded.

import { foldersOfAgent } from '../agent-folders.js'
import type { LogFile } from '../disk.js'
import { logsInFolders } from '../find.js'
import { NamedLog } from '../named-log.js'
import { LogFolders } from '../target.js'
import type { Agent } from './agents/agent.js'

/** A file's date may be cut to the second. */
const DATE_ROUNDING_MS = 1000

/** With no ids, the log is taken to be the last written of this project. */
export function logOfRun(agent: Agent, startedAt: number, sessionIds: Set<string> | undefined): string | undefined {
  const folders = foldersOfAgent(agent.folderVariables)
  const isOfRun = (file: LogFile) =>
    !sessionIds || sessionIds.has(new NamedLog(file.path, { usesCache: false }).sessionId)
  const written = logsInFolders(folders, { isQuiet: true }).filter(
    file => file.modified >= startedAt - DATE_ROUNDING_MS,
  )
  try {
    const newest = new LogFolders(folders, written.filter(isOfRun), {
      usesCache: false,
      isNamed: false,
    }).newestSession()
    return sessionIds || newest.isOfProject ? newest.path : undefined
  } catch {
    // No log has any work in it yet.
    return undefined
  }
}
