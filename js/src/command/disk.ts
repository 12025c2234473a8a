// Logs on disk, read through the WebAssembly.

import { closeSync, constants, openSync, readSync, statSync } from 'node:fs'
import { sep } from 'node:path'
import type { JobFile } from './engine-types.js'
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
  /** A worker can open it by its path. */
  readonly isPlainFile: boolean
  /** Fills some of `piece`, and says how much. */
  read(piece: Uint8Array, offset: number): number
}

const unreadableCauses = new Map<string, string>()

function versionOf({ path, modified, bytes }: JobFile): string {
  return `${modified} ${bytes} ${path}`
}

/** Reading the file fails with this cause, until it changes. */
export function markUnreadable(file: JobFile, cause: string): void {
  unreadableCauses.set(versionOf(file), cause)
}

export function isMarkedUnreadable(file: JobFile): boolean {
  return unreadableCauses.size > 0 && unreadableCauses.has(versionOf(file))
}

export function diskFileAt(path: string): DiskFile {
  const { mtimeMs, size } = statSync(path)
  return new DiskFile({ path: path.replaceAll(sep, '/'), modified: Math.round(mtimeMs), bytes: size })
}

export class DiskFile implements LogFile {
  readonly path: string
  readonly modified: number
  readonly bytes: number
  readonly isPlainFile = true

  constructor({ path, modified, bytes }: JobFile) {
    this.path = path
    this.modified = modified
    this.bytes = bytes
  }

  read(piece: Uint8Array, offset: number): number {
    if (isMarkedUnreadable(this)) throw new Error(unreadableCauses.get(versionOf(this)))
    if (offset > PROGRESS_AFTER_BYTES) {
      const percent = Math.floor((offset / this.bytes) * 100)
      showProgress(() => say(`Reading ${percent}%`, `正在读取 ${percent}%`))
    }
    try {
      return this.readPiece(piece, offset)
    } catch (error) {
      throw new Error(causeOf(error), { cause: error })
    }
  }

  protected readPiece(piece: Uint8Array, offset: number): number {
    const file = openSync(this.path, constants.O_RDONLY | constants.O_NONBLOCK)
    try {
      return readSync(file, piece, 0, piece.length, offset)
    } finally {
      closeSync(file)
    }
  }
}
