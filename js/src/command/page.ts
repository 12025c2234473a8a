// The built page, which the package carries beside the command.

import { readdirSync, readFileSync } from 'node:fs'

const folder = new URL('../page/', import.meta.url)

export const readPageFile = (name: string): Buffer => readFileSync(new URL(name, folder))

export function readPage(): Map<string, Buffer> {
  const files = readdirSync(folder, { withFileTypes: true }).filter(entry => entry.isFile())
  return new Map(files.map(({ name }) => [name, readPageFile(name)]))
}
