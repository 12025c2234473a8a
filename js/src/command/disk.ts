// Logs on disk, read through the WebAssembly.

import { closeSync, constants, openSync, readSync } from 'node:fs'
import type { Log } from './find.js'
import { showProgress } from './progress.js'
import { causeOf, say } from './words.js'

const LARGE_BYTES = 8 << 20

/** What src/element/files.rs reads. */
export interface DiskFile extends Log {
  read(piece: Uint8Array, offset: number): number
}

export const onDisk = (log: Log): DiskFile => ({
  path: log.path,
  modified: log.modified,
  bytes: log.bytes,
  read(piece, offset) {
    if (offset > LARGE_BYTES) showProgress(() => `${say('Reading', '正在读取')} ${Math.floor((offset / log.bytes) * 100)}%`)
    try {
      const file = openSync(log.path, constants.O_RDONLY | constants.O_NONBLOCK)
      try {
        return readSync(file, piece, 0, piece.length, offset)
      } finally {
        closeSync(file)
      }
    } catch (error) {
      throw new Error(causeOf(error), { cause: error })
    }
  },
})
