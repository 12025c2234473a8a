// Logs on disk, read through the WebAssembly.

import { closeSync, constants, openSync, readSync, statSync } from 'node:fs'
import { sep } from 'node:path'
import { showProgress } from './progress.js'
import { causeOf, say } from './words.js'

const LARGE_BYTES = 8 << 20

/** A log as it was when it was listed. crates/engine/src/files.rs reads it. */
export interface LogFile {
  /** Absolute, with links resolved, and with slashes between its folders on every system. */
  readonly path: string
  /** In milliseconds since 1970. */
  readonly modified: number
  readonly bytes: number
  /** Fills some of `piece`, and says how much. */
  read(piece: Uint8Array, offset: number): number
}

export class DiskFile implements LogFile {
  readonly path: string
  readonly modified: number
  readonly bytes: number

  constructor(path: string) {
    const { mtimeMs, size } = statSync(path)
    this.path = path.replaceAll(sep, '/')
    this.modified = Math.round(mtimeMs)
    this.bytes = size
  }

  read(piece: Uint8Array, offset: number): number {
    if (offset > LARGE_BYTES)
      showProgress(() => `${say('Reading', '正在读取')} ${Math.floor((offset / this.bytes) * 100)}%`)
    try {
      const file = openSync(this.path, constants.O_RDONLY | constants.O_NONBLOCK)
      try {
        return readSync(file, piece, 0, piece.length, offset)
      } finally {
        closeSync(file)
      }
    } catch (error) {
      throw new Error(causeOf(error), { cause: error })
    }
  }
}
