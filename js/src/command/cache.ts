// The file in which the WebAssembly's notes on each log are kept between runs. Losing it costs only time.

import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { SessionCache } from '../engine.js'
import { writeFile } from './output.js'

/** A hash of the WebAssembly, filled in by scripts/bundle-command.ts. */
declare const BUILD: string

const CHECKSUM_BYTES = 32

/** The file ends with this, so that one that is damaged, or is from another build, gives no wrong figure. */
const checksumOf = (notes: Uint8Array): Buffer => createHash('sha256').update(BUILD).update(notes).digest()

function readNotes(path: string): Uint8Array | undefined {
  try {
    const content = readFileSync(path)
    const notes = content.subarray(0, -CHECKSUM_BYTES)
    return checksumOf(notes).equals(content.subarray(-CHECKSUM_BYTES)) ? notes : undefined
  } catch {
    return undefined
  }
}

export class CacheFile {
  readonly cache: SessionCache
  readonly #path: string | undefined

  /** `subject` names the files that it is about. With none, nothing is read or written. */
  constructor(subject: string[] | undefined) {
    if (subject) {
      const home = process.env.XDG_CACHE_HOME || join(homedir(), '.cache')
      const name = createHash('sha256').update(JSON.stringify(subject)).digest('hex').slice(0, 24)
      this.#path = join(home, 'sublane', 'sessions', name)
    }
    const notes = this.#path === undefined ? undefined : readNotes(this.#path)
    this.cache = new SessionCache(notes ?? new Uint8Array())
  }

  save(): void {
    if (!this.#path) return
    const notes = this.cache.save()
    if (!notes) return
    try {
      // It holds titles, so it is for its owner alone.
      mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 })
      writeFile(this.#path, sink => {
        sink.write(notes)
        sink.write(checksumOf(notes))
      })
    } catch {
      // A home that cannot be written to must not stop the listing.
    }
  }
}
