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
import { DEFAULT_SEED, generate, type Plan } from './generate.js'

export type Packing = 'plain' | 'zstd'

export const WRITE_BUFFER_BYTES = 1 << 20

const FRAME_CHARACTERS = 32 * 1024
const FRAMES_PER_BATCH = 1000
/** The files that decide what a generated log holds. */
const GENERATOR_SOURCES = [
  'claude-transcript.ts',
  'generate.ts',
  'histories.ts',
  'log-writer.ts',
  'logs.ts',
  'random.ts',
  'session-logs.ts',
]

export function cacheFolder(): string {
  const userCache = process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache')
  const cache = process.env.SUBLANE_CACHE ?? join(userCache, 'sublane')
  const hash = createHash('sha256')
  for (const source of GENERATOR_SOURCES) {
    hash.update(readFileSync(new URL(source, import.meta.url)))
  }
  return join(cache, 'logs', hash.digest('hex').slice(0, 12))
}

/** Whole lines, of about a frame's worth each time. */
function* frames(plan: Plan): Generator<string> {
  let text = ''
  for (const piece of generate(plan)) {
    text += piece
    let lineEnd = text.indexOf('\n', FRAME_CHARACTERS)
    while (lineEnd >= 0) {
      yield text.slice(0, lineEnd + 1)
      text = text.slice(lineEnd + 1)
      lineEnd = text.indexOf('\n', FRAME_CHARACTERS)
    }
  }
  if (text) yield text
}

/** Given several files, `zstd` makes a frame of each. */
function packFiles(folder: string, names: string[]): Buffer {
  return execFileSync('zstd', ['-q', '-c', '--check', ...names], { cwd: folder, maxBuffer: Infinity })
}

/** Many small frames with checksums, as dsh writes them. */
function writePacked(plan: Plan, path: string): void {
  const folder = mkdtempSync(join(tmpdir(), 'sublane-frames-'))
  let batch: string[] = []
  try {
    for (const frame of frames(plan)) {
      if (batch.length === FRAMES_PER_BATCH) {
        appendFileSync(path, packFiles(folder, batch))
        batch = []
      }
      const name = String(batch.length)
      writeFileSync(join(folder, name), frame)
      batch.push(name)
    }
    appendFileSync(path, packFiles(folder, batch))
  } finally {
    rmSync(folder, { recursive: true })
  }
}

/** The path of a log, which is written if it is not there yet. */
export async function logFile(plan: Plan, packing: Packing = 'plain'): Promise<string> {
  const folder = cacheFolder()
  const extension = packing === 'zstd' ? 'jsonl.zstd' : 'jsonl'
  const path = join(folder, `${plan.shape}-${plan.subCalls}-${plan.seed ?? DEFAULT_SEED}.${extension}`)
  if (existsSync(path)) return path
  mkdirSync(folder, { recursive: true })
  const partialPath = `${path}.${process.pid}.part`
  if (packing === 'zstd') {
    writePacked(plan, partialPath)
  } else {
    await pipeline(frames(plan), createWriteStream(partialPath, { highWaterMark: WRITE_BUFFER_BYTES }))
  }
  renameSync(partialPath, path)
  return path
}
