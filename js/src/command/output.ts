// Where the command's results go. Writes block, so that a large result is never held whole.

import { randomBytes } from 'node:crypto'
import { closeSync, fchmodSync, openSync, realpathSync, renameSync, rmSync, statSync, writeSync } from 'node:fs'
import { clearProgress } from './progress.js'
import { about, codeOf, printableJson } from './words.js'

export interface Sink {
  /** Each piece of a text is whole characters. */
  write(piece: Uint8Array): void
}

const STANDARD_OUTPUT = 1

/** A write can take less than it is given, and only the next one says that the disk is full. */
function writeAll(file: number, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(file, bytes, written)
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') throw error
      // A pipe that does not block is full, until its reader has caught up.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1)
    }
  }
}

export const standardOutput: Sink = {
  write: piece =>
    about('stdout', () => {
      clearProgress()
      try {
        writeAll(STANDARD_OUTPUT, piece)
      } catch (error) {
        // The reader has all that it wanted, as with `| head`.
        if (codeOf(error) !== 'EPIPE') throw error
      }
    }),
}

export const print = (text: string): void => standardOutput.write(Buffer.from(text))

export const jsonOutput: Sink = {
  write: piece => print(printableJson(new TextDecoder('utf-8', { ignoreBOM: true }).decode(piece))),
}

/** The file is replaced only once all is written. What is no plain file, such as a device, is written in place. */
export function writeFile(path: string, write: (sink: Sink) => void): void {
  const earlier = about(path, () => statSync(path, { throwIfNoEntry: false }))
  const target = earlier?.isFile() ? realpathSync(path) : path
  const draft = earlier && !earlier.isFile() ? target : `${target}.${randomBytes(4).toString('hex')}.part`
  const file = about(path, () => openSync(draft, 'w'))
  try {
    try {
      if (earlier?.isFile()) fchmodSync(file, earlier.mode)
      write({ write: piece => about(path, () => writeAll(file, piece)) })
    } finally {
      closeSync(file)
    }
    if (draft !== target) about(path, () => renameSync(draft, target))
  } finally {
    if (draft !== target) rmSync(draft, { force: true })
  }
}
