// Where the agents keep their logs.

import { readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { homes } from './engine.js'
import { isNamedAsDatabase } from './database.js'
import type { Home } from './engine-types.js'

/** The agents' folders, whether or not they are there, and the databases of those that use one. */
export function agentFolders(): string[] {
  return knownHomes().flatMap(logPathsOf)
}

/** The same for one agent, which is known by how the variables for its folders begin. */
export function foldersOfAgent(variablePrefixes: string[]): string[] {
  const isOfAgent = ({ variable }: Home) => variablePrefixes.some(prefix => variable.startsWith(prefix))
  return knownHomes().filter(isOfAgent).flatMap(logPathsOf)
}

function knownHomes(): Home[] {
  return JSON.parse(homes()) as Home[]
}

function logPathsOf(home: Home): string[] {
  const ownFolder = ownFolderOf(home)
  if (ownFolder === undefined) return []
  const logsFolder = join(ownFolder, home.logs)
  return home.isForDatabases ? databasesIn(logsFolder) : [logsFolder]
}

function ownFolderOf({ variable, usual }: Home): string | undefined {
  const fromVariable = process.env[variable]
  if (fromVariable) return fromVariable
  return usual === null ? undefined : join(homedir(), usual)
}

function databasesIn(folder: string): string[] {
  try {
    const names = readdirSync(folder).filter(isNamedAsDatabase)
    return names.map(name => join(folder, name))
  } catch {
    return []
  }
}
