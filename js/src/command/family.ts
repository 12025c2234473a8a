// A log with the logs of its subagents, which are looked for where its agent keeps them.

import { statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { OpenLog, relativesAmong, vicinitiesOf } from '../engine.js'
import { type DiskFile, onDisk } from './disk.js'
import { type Log, logsBeneath } from './find.js'
import { about } from './words.js'

/** A file that is younger than this may not say yet whose it is, so it is looked at again. */
const SETTLING_MILLISECONDS = 5000

export class Family {
  readonly #log: Log
  /** Files that are known to be of other sessions. */
  readonly #strangers = new Set<string>()

  constructor(log: Log) {
    this.#log = log
  }

  #candidates(): Log[] {
    const { path } = this.#log
    const vicinities = JSON.parse(vicinitiesOf(onDisk(this.#log))) as { folder: string; depth: number }[]
    const found = vicinities.flatMap(({ folder, depth }) => {
      const place = resolve(dirname(path), folder)
      try {
        return statSync(place).isDirectory() ? logsBeneath(place, { depth, isQuiet: true }) : []
      } catch {
        return []
      }
    })
    const unique = new Map(found.map(log => [log.path, log]))
    return [...unique.values()].filter(log => log.path !== path && !/\.zip$/i.test(log.path) && !this.#strangers.has(log.path))
  }

  /** The subagents' logs as they are now, in the order to read them. */
  relatives(): DiskFile[] {
    const candidates = this.#candidates()
    if (candidates.length === 0) return []
    const relatives = relativesAmong(onDisk(this.#log), candidates.map(onDisk)) as DiskFile[]
    const related = new Set(relatives.map(({ path }) => path))
    for (const { path, modified } of candidates) {
      if (!related.has(path) && Date.now() - +modified > SETTLING_MILLISECONDS) this.#strangers.add(path)
    }
    return relatives
  }
}

/** Reads a log, uses it, and lets it go. Unless its relatives are given, they are looked for. */
export function withLog<Value>(log: Log, use: (open: OpenLog) => Value, relatives?: Log[]): Value {
  const open = about(log.path, () => new OpenLog(onDisk(log), relatives?.map(onDisk) ?? new Family(log).relatives()))
  try {
    return about(log.path, () => use(open))
  } finally {
    open.free()
  }
}
