// Logs on disk, read through the WebAssembly.

import { closeSync, constants, openSync, readSync } from 'node:fs'
import type { Log } from './find.js'
import { causeOf } from './words.js'

/** What src/element/files.rs reads. */
export interface DiskFile extends Log {
  read(piece: Uint8Array, offset: number): number
}

export const onDisk = (log: Log): DiskFile => ({
  ...log,
  read(piece, offset) {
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
