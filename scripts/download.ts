// What a visitor downloads: every file of the built page, each gzipped.

import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'

export const DOWNLOAD_LIMIT = 2_000_000

/** Bytes by file name. */
export function download(folder: string): Map<string, number> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(name =>
    statSync(join(folder, name)).isFile(),
  )
  if (!names.includes('index.html')) throw new Error(`${folder} holds no built page.`)
  return new Map(names.map(name => [name, gzipSync(readFileSync(join(folder, name)), { level: 9 }).length]))
}

export const total = (files: Map<string, number>): number => [...files.values()].reduce((sum, bytes) => sum + bytes, 0)
