// The project that the command is run in.

import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, relative } from 'node:path'

export interface ProjectFolders {
  /** Sessions in this folder or beneath it are the project's. */
  root: string
  /** So are sessions in these folders themselves. */
  parents: string[]
}

/** The repository around the working folder. Outside one, the project may begin in any folder above. */
export function currentProject(): ProjectFolders {
  const folder = process.cwd()
  const parents = parentsOf(folder).filter(parent => !holdsHome(parent))
  const repository = [folder, ...parents].find(candidate => existsSync(join(candidate, '.git')))
  return repository ? { root: repository, parents: [] } : { root: folder, parents }
}

function parentsOf(folder: string): string[] {
  const parent = dirname(folder)
  return parent === folder ? [] : [parent, ...parentsOf(parent)]
}

function holdsHome(folder: string): boolean {
  return !relative(folder, homedir()).startsWith('..')
}
