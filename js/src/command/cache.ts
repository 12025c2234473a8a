// The file in which the engine's cache of each log's figures is kept between runs. Losing it costs only time.

import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { SessionCache } from './engine.js'
import { writeFile } from './output.js'
import { startJobs } from './workers/jobs.js'
import type { Answer } from './workers/pool.js'

/** A hash of the WebAssembly, filled in by scripts/bundle-command.ts. */
declare const BUILD: string

const CHECKSUM_BYTES = 32
const FILE_NAME_LENGTH = 24
const OWNER_ONLY = 0o700

/** The file ends with its checksum, so that one that is damaged, or is from another build, gives no wrong figure. */
function checksumOf(content: Uint8Array): Buffer {
  return createHash('sha256').update(BUILD).update(content).digest()
}

/** Undefined if the file cannot be read, or its checksum is wrong. */
function readContent(path: string): Uint8Array | undefined {
  try {
    const file = readFileSync(path)
    const content = file.subarray(0, -CHECKSUM_BYTES)
    const checksum = file.subarray(-CHECKSUM_BYTES)
    return checksumOf(content).equals(checksum) ? content : undefined
  } catch {
    return undefined
  }
}

function pathFor(key: string[]): string {
  const cacheHome = process.env.XDG_CACHE_HOME || join(homedir(), '.cache')
  const hash = createHash('sha256').update(JSON.stringify(key)).digest('hex')
  return join(cacheHome, 'sublane', 'sessions', hash.slice(0, FILE_NAME_LENGTH))
}

export class CacheFile {
  readonly cache: SessionCache
  readonly #path: string | undefined

  /** `key` names the logs that the cache is about. With no key, nothing is read or written. */
  constructor(key: string[] | undefined) {
    this.#path = key ? pathFor(key) : undefined
    const content = this.#path ? readContent(this.#path) : undefined
    this.cache = new SessionCache(content ?? new Uint8Array())
  }

  /** Takes in a job's answer. */
  add(answer: Answer): void {
    if (answer) this.cache.add(answer)
  }

  /** Has the workers do jobs that the engine has listed, and says how many they did. `onProgress` is told how many are left. */
  async fill(jobs: string, onProgress?: (left: number) => void): Promise<number> {
    const answers = startJobs(jobs)
    let answerCount = 0
    for (const [index, pending] of answers.entries()) {
      const answer = await pending
      if (!answer) continue
      this.add(answer)
      answerCount++
      onProgress?.(answers.length - index)
    }
    return answerCount
  }

  save(): void {
    if (!this.#path) return
    const content = this.cache.save()
    if (!content) return
    try {
      // The cache holds titles, so only its owner may read it.
      mkdirSync(dirname(this.#path), { recursive: true, mode: OWNER_ONLY })
      writeFile(this.#path, sink => {
        sink.write(content)
        sink.write(checksumOf(content))
      })
    } catch {
      // A home that cannot be written to must not stop the listing.
    }
  }
}
