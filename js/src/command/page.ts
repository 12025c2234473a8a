// The built page, which the package carries beside the command.

import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

const PAGE_FOLDER = join(__dirname, '..', 'page')

export function readPageFile(name: string): Buffer {
  return readFileSync(join(PAGE_FOLDER, name))
}

/** Each of the page's files, by name. */
export function readPage(): Map<string, Buffer> {
  const files = readdirSync(PAGE_FOLDER, { withFileTypes: true }).filter(entry => entry.isFile())
  return new Map(files.map(({ name }) => [name, readPageFile(name)]))
}
