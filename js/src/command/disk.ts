// Logs on disk, read through the WebAssembly.

import { closeSync, constants, openSync, readSync, statSync } from 'node:fs'
import { sep } from 'node:path'
import { causeOf } from './errors.js'
import { say } from './language.js'
import { showProgress } from './progress.js'

/** Progress is shown once this much of a file has been read. */
const PROGRESS_AFTER_BYTES = 8 * 1024 * 1024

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
    if (offset > PROGRESS_AFTER_BYTES) {
      const percent = Math.floor((offset / this.bytes) * 100)
      showProgress(() => say(`Reading ${percent}%`, `正在读取 ${percent}%`))
    }
    try {
      return readPiece(this.path, piece, offset)
    } catch (error) {
      throw new Error(causeOf(error), { cause: error })
    }
  }
}

function readPiece(path: string, piece: Uint8Array, offset: number): number {
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
  try {
    return readSync(file, piece, 0, piece.length, offset)
  } finally {
    closeSync(file)
  }
}
