// Generated logs on disk, kept in the cache until the generator changes.

import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import {
  appendFileSync,
  createWriteStream,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { generate, type Plan } from './generate.js'

export type Packing = 'plain' | 'zstd'

const FRAME_CHARACTERS = 32 * 1024
const FRAMES_PER_BATCH = 1000

export function cacheFolder(): string {
  const cache = process.env.SUBLANE_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'sublane')
  const hash = createHash('sha256')
  for (const source of ['generate.ts', 'log-writer.ts', 'logs.ts', 'session-logs.ts'])
    hash.update(readFileSync(new URL(source, import.meta.url)))
  return join(cache, 'logs', hash.digest('hex').slice(0, 12))
}

/** Whole lines, of about a frame's worth each time. */
function* frames(plan: Plan): Generator<string> {
  let text = ''
  for (const piece of generate(plan)) {
    text += piece
    for (let end; (end = text.indexOf('\n', FRAME_CHARACTERS) + 1) > 0; text = text.slice(end)) yield text.slice(0, end)
  }
  if (text) yield text
}

/** Many small frames with checksums, as dsh writes them. Given several files, `zstd` makes a frame of each. */
function writePacked(plan: Plan, path: string): void {
  const cwd = mkdtempSync(join(tmpdir(), 'sublane-frames-'))
  const names: string[] = []
  const pack = () =>
    appendFileSync(
      path,
      execFileSync('zstd', ['-q', '-c', '--check', ...names.splice(0)], { cwd, maxBuffer: Infinity }),
    )
  try {
    for (const frame of frames(plan)) {
      if (names.length === FRAMES_PER_BATCH) pack()
      const name = String(names.length)
      writeFileSync(join(cwd, name), frame)
      names.push(name)
    }
    pack()
  } finally {
    rmSync(cwd, { recursive: true })
  }
}

/** The path of a log, which is written if it is not there yet. */
export async function logFile(plan: Plan, packing: Packing = 'plain'): Promise<string> {
  const folder = cacheFolder()
  const path = join(
    folder,
    `${plan.shape}-${plan.subCalls}-${plan.seed ?? 1}.jsonl${packing === 'zstd' ? '.zstd' : ''}`,
  )
  if (existsSync(path)) return path
  mkdirSync(folder, { recursive: true })
  const unfinished = `${path}.${process.pid}.part`
  if (packing === 'zstd') writePacked(plan, unfinished)
  else await pipeline(frames(plan), createWriteStream(unfinished, { highWaterMark: 1 << 20 }))
  renameSync(unfinished, path)
  return path
}
