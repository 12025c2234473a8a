// A log that comes through standard input or another pipe. It can be read only once, so it is kept in memory.

import { closeSync, openSync, readSync, statSync } from 'node:fs'
import { isatty } from 'node:tty'
import { largestLogBytes } from './engine.js'
import type { LogFile } from './disk.js'
import { retryWhileBusy } from './blocking.js'
import { say } from './language.js'

/** The path that means standard input. */
export const STANDARD_INPUT_PATH = '-'
const STANDARD_INPUT = 0
const PIECE_BYTES = 1024 * 1024

const logsByPath = new Map<string, PipedLog>()

export class PipedLog implements LogFile {
  readonly modified = Date.now()
  readonly bytes: number
  readonly isPlainFile = false

  constructor(
    readonly path: string,
    readonly content: Buffer,
  ) {
    this.bytes = content.length
  }

  read(piece: Uint8Array, offset: number): number {
    return this.content.copy(piece, 0, Math.min(offset, this.bytes))
  }
}

/** The log that was read from the pipe at a path, if one was. */
export function pipedLogAt(path: string): PipedLog | undefined {
  return logsByPath.get(path)
}

/** Reads a path to its end, if it is a pipe and has not been read yet. */
export function readIfPipe(path: string): void {
  if (logsByPath.has(path) || !isPipe(path)) return
  const descriptor = isStandardInput(path) ? STANDARD_INPUT : openSync(path, 'r')
  if (isatty(descriptor)) throw new Error(say('Nothing is piped in.', '没有管道输入。'))
  logsByPath.set(path, new PipedLog(path, readToEnd(descriptor)))
  if (descriptor !== STANDARD_INPUT) closeSync(descriptor)
}

function isStandardInput(path: string): boolean {
  return path === STANDARD_INPUT_PATH || path === '/dev/stdin'
}

function isPipe(path: string): boolean {
  if (isStandardInput(path)) return true
  try {
    return statSync(path).isFIFO()
  } catch {
    // The path may be a session's in a database. If it is nothing, listing it says so.
    return false
  }
}

function readToEnd(descriptor: number): Buffer {
  const buffer = Buffer.alloc(PIECE_BYTES)
  const pieces: Buffer[] = []
  let bytes = 0
  while (bytes <= largestLogBytes()) {
    const length = retryWhileBusy(() => readSync(descriptor, buffer))
    if (length === 0) return Buffer.concat(pieces)
    pieces.push(Buffer.from(buffer.subarray(0, length)))
    bytes += length
  }
  const mebibytes = (largestLogBytes() / 2 ** 20).toLocaleString('en')
  throw new Error(say(`The log is over the size limit of ${mebibytes} MiB.`, `日志超过 ${mebibytes} MiB 的大小上限。`))
}
