// What has been learnt of each log, kept between runs of the command. Losing it costs only time.

import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { writeFile } from './output.js'
import type { Prices } from './prices.js'

/** A hash of the WebAssembly, filled in by scripts/bundle-command.ts. */
declare const BUILD: string

/** No field holds a tab or a newline, since each is a stamp or JSON. */
export interface Learnt {
  /** The file as it was when its head was read. */
  stamp: string
  head: string
  /** The files of its family as they were when its figures were worked out. Empty if there are none yet. */
  familyStamp: string
  entry: string
  overview: string
}

const hash = (...parts: (string | Buffer)[]): string => parts.reduce((all, part) => all.update(part), createHash('sha256')).digest('hex')
const PIECE_LINES = 500

export class Cache {
  readonly logs = new Map<string, Learnt>()
  readonly #path: string | undefined
  /** Figures from another build or at other prices do not hold. */
  readonly #maker: string

  /** With no folders, nothing is read or written. */
  constructor(folders: string[] | undefined, prices: Prices) {
    const home = process.env.XDG_CACHE_HOME || join(homedir(), '.cache')
    this.#path = folders && join(home, 'sublane', 'sessions', hash(JSON.stringify(folders)).slice(0, 24))
    this.#maker = hash(BUILD, prices.content ?? '')
    try {
      if (this.#path) this.#read(readFileSync(this.#path))
    } catch {
      this.logs.clear()
    }
  }

  /** The last line is a hash of the rest, so that a damaged file gives no wrong figure. */
  #read(content: Buffer): void {
    const end = content.lastIndexOf('\n') + 1
    if (content.toString('utf8', end) !== hash(this.#maker, content.subarray(0, end))) return
    for (let start = 0; start < end; start = content.indexOf('\n', start) + 1) {
      const line = content.toString('utf8', start, content.indexOf('\n', start))
      const [path = '', stamp = '', head = '', familyStamp = '', entry = '', overview = ''] = line.split('\t')
      this.logs.set(JSON.parse(path) as string, { stamp, head, familyStamp, entry, overview })
    }
  }

  save(): void {
    if (!this.#path) return
    const [logs, sum] = [[...this.logs], createHash('sha256').update(this.#maker)]
    const line = ([path, { stamp, head, familyStamp, entry, overview }]: [string, Learnt]) =>
      `${[JSON.stringify(path), stamp, head, familyStamp, entry, overview].join('\t')}\n`
    try {
      // It holds titles, so it is for its owner alone.
      mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 })
      writeFile(this.#path, sink => {
        for (let start = 0; start < logs.length; start += PIECE_LINES) {
          const piece = Buffer.from(logs.slice(start, start + PIECE_LINES).map(line).join(''))
          sum.update(piece)
          sink.write(piece)
        }
        sink.write(Buffer.from(sum.digest('hex')))
      })
    } catch {
      // A home that cannot be written to must not stop the listing.
    }
  }
}
