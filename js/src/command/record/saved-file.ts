// The file that a recording is saved in. Each line is written as it comes, so that a kill loses none.

import { lstatSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { largestLogBytes } from '../engine.js'
import { causeOf } from '../errors.js'
import { say } from '../language.js'
import { stateFolder } from '../state-folders.js'

const OWNER_ONLY_FOLDER = 0o700
const OWNER_ONLY_FILE = 0o600

export function newPathIn(folderName: Parameters<typeof stateFolder>[0]): string {
  const stamp = new Date().toISOString().replace(/[:.]/g, '-')
  return join(stateFolder(folderName), `${stamp}-${process.pid}.jsonl`)
}

export class SavedFile {
  readonly path: string
  /** Why the rest is not being saved. */
  problem: string | undefined
  #descriptor: number | undefined
  #bytes = 0

  constructor(path: string) {
    this.path = resolve(path)
  }

  /** An earlier recording must not be taken for this one, or lend it its permissions. */
  removeEarlier(): void {
    if (lstatSync(this.path, { throwIfNoEntry: false })?.isFile()) rmSync(this.path)
  }

  get hasLines(): boolean {
    return this.#bytes > 0
  }

  /** The file is begun with its first lines. After a failure nothing more is written. */
  append(lines: string[]): void {
    if (lines.length === 0 || this.problem) return
    try {
      this.#write(Buffer.from(`${lines.join('\n')}\n`))
    } catch (error) {
      const cause = causeOf(error)
      this.problem = say(`${this.path} could not be written in full. ${cause}`, `${this.path} 未能完整写入。${cause}`)
    }
  }

  #write(bytes: Buffer): void {
    if (this.#bytes + bytes.length > largestLogBytes()) {
      throw new Error(say('It is as large as a log may be.', '它已达到日志的大小上限。'))
    }
    if (this.#descriptor === undefined) {
      mkdirSync(dirname(this.path), { recursive: true, mode: OWNER_ONLY_FOLDER })
      this.#descriptor = openSync(this.path, 'w', OWNER_ONLY_FILE)
    }
    writeFileSync(this.#descriptor, bytes)
    this.#bytes += bytes.length
  }
}
