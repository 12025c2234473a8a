// Where the command's results go. Writes block, so that a large result is never held whole.

import { randomBytes } from 'node:crypto'
import { closeSync, fchmodSync, openSync, realpathSync, renameSync, rmSync, statSync, writeSync } from 'node:fs'
import { retryWhileBusy } from './blocking.js'
import { codeOf, withPathInErrors } from './errors.js'
import { clearProgress } from './progress.js'
import { printableJson } from './terminal.js'

export interface Sink {
  /** Each piece of a text is whole characters. */
  write(piece: Uint8Array): void
}

export const STANDARD_OUTPUT = 1

export const standardOutput: Sink = {
  write(piece) {
    withPathInErrors('stdout', () => writeToStandardOutput(piece))
  },
}

/** Standard output, for JSON. */
export const jsonOutput: Sink = {
  write(piece) {
    const json = new TextDecoder('utf-8', { ignoreBOM: true }).decode(piece)
    print(printableJson(json))
  },
}

export function print(text: string): void {
  standardOutput.write(Buffer.from(text))
}

function writeToStandardOutput(bytes: Uint8Array): void {
  clearProgress()
  try {
    writeAll(STANDARD_OUTPUT, bytes)
  } catch (error) {
    // EPIPE means that the reader has all that it wanted, as with `| head`.
    if (codeOf(error) !== 'EPIPE') throw error
  }
}

/** The file is replaced only once all is written. What is no plain file, such as a device, is written in place. */
export function writeFile(path: string, write: (sink: Sink) => void): void {
  const existing = withPathInErrors(path, () => statSync(path, { throwIfNoEntry: false }))
  if (existing && !existing.isFile()) {
    const device = withPathInErrors(path, () => openSync(path, 'w'))
    writeAndClose(device, path, write)
    return
  }
  const targetPath = existing ? realpathSync(path) : path
  const draftPath = `${targetPath}.${randomBytes(4).toString('hex')}.part`
  const draft = withPathInErrors(path, () => openSync(draftPath, 'w'))
  try {
    writeAndClose(draft, path, sink => {
      if (existing) fchmodSync(draft, existing.mode)
      write(sink)
    })
    withPathInErrors(path, () => renameSync(draftPath, targetPath))
  } finally {
    rmSync(draftPath, { force: true })
  }
}

function writeAndClose(file: number, pathInErrors: string, write: (sink: Sink) => void): void {
  const sink: Sink = {
    write(piece) {
      withPathInErrors(pathInErrors, () => writeAll(file, piece))
    },
  }
  try {
    write(sink)
  } finally {
    closeSync(file)
  }
}

/** A write can take less than it is given, and only the next one says that the disk is full. */
function writeAll(file: number, bytes: Uint8Array): void {
  let written = 0
  while (written < bytes.length) {
    written += retryWhileBusy(() => writeSync(file, bytes, written))
  }
}
