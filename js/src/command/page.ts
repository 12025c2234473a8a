// The built page, which the package carries beside the command.

import { readdirSync, readFileSync } from 'node:fs'

const PAGE_FOLDER = new URL('../page/', import.meta.url)

export function readPageFile(name: string): Buffer {
  return readFileSync(new URL(name, PAGE_FOLDER))
}

/** Each of the page's files, by name. */
export function readPage(): Map<string, Buffer> {
  const files = readdirSync(PAGE_FOLDER, { withFileTypes: true }).filter(entry => entry.isFile())
  return new Map(files.map(({ name }) => [name, readPageFile(name)]))
}
