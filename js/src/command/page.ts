// The built page, which the package carries beside the command.

import { readdirSync, readFileSync } from 'node:fs'

export function readPage(): Map<string, Buffer> {
  const folder = new URL('../page/', import.meta.url)
  const files = readdirSync(folder, { withFileTypes: true }).filter(entry => entry.isFile())
  return new Map(files.map(({ name }) => [name, readFileSync(new URL(name, folder))]))
}
