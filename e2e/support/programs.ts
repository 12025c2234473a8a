// Finds the browsers on the PATH.

import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

/** The path of the first of these programs that is installed. */
export function findProgram(...names: string[]): string {
  const folders = (process.env.PATH ?? '').split(delimiter)
  const candidates = names.flatMap(name => folders.map(folder => join(folder, name)))
  const path = candidates.find(existsSync)
  if (!path) throw new Error(`There is no ${names[0]} on the PATH. Run the tests through make, which sets it up.`)
  return path
}
