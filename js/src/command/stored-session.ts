// One session in an agent's database, read as if it were a log at the path `DATABASE/ID`.

import { sep } from 'node:path'
import * as zlib from 'node:zlib'
import type { LogFile } from './disk.js'
import type { Schema } from './engine-types.js'
import { query } from './sqlite.js'

const NEWLINE = Buffer.from('\n')
/** How many sessions keep their text between reads. */
const MAX_CACHED_SESSIONS = 16

/** A row of a schema's `sessions` query. */
export interface SessionRow {
  id: string
  modified: number
  bytes: number
}

/** A session's text as far as it has been asked for. */
interface PartialText {
  text: Buffer
  queriesLeft: string[]
}

/** The part of `node:zlib` that Node 20's types lack. */
interface Zstd {
  zstdDecompressSync(packed: Uint8Array): Buffer
}

const partialTexts = new Map<StoredSession, PartialText>()
/** Kept because a page that follows a session asks for it several times a second. */
const wholeTexts = new Map<string, Buffer>()

/** Makes an entry the most recent, and drops the least recent of a cache that is over its size. */
function keepRecent<Key, Value>(cache: Map<Key, Value>, key: Key, value: Value): void {
  cache.delete(key)
  cache.set(key, value)
  const oldKeys = [...cache.keys()].slice(0, -MAX_CACHED_SESSIONS)
  for (const oldKey of oldKeys) cache.delete(oldKey)
}

function bytesOfRecord(record: string | Uint8Array): Uint8Array {
  if (typeof record === 'string') return Buffer.from(record)
  return (zlib as unknown as Zstd).zstdDecompressSync(record)
}

export class StoredSession implements LogFile {
  readonly path: string
  readonly modified: number
  /** An estimate, which is never too high. */
  readonly bytes: number
  readonly isPlainFile = false
  readonly #id: string
  readonly #schema: Schema

  constructor(
    readonly database: string,
    schema: Schema,
    { id, modified, bytes }: SessionRow,
  ) {
    this.path = `${database.replaceAll(sep, '/')}/${encodeURIComponent(id)}`
    this.modified = modified
    this.bytes = bytes
    this.#id = id
    this.#schema = schema
  }

  /** The whole log, as it is now. */
  text(): Buffer {
    const version = `${this.path} ${this.modified} ${this.bytes}`
    let text = wholeTexts.get(version)
    if (!text) {
      const parts = this.#schema.records.map(sql => this.#queryLines(sql))
      text = Buffer.concat(parts)
    }
    keepRecent(wholeTexts, version, text)
    return text
  }

  /** Runs only the queries that it must, since a listing reads no more than a session's first lines. */
  read(piece: Uint8Array, offset: number): number {
    const earlier = offset > 0 ? partialTexts.get(this) : undefined
    const partial = earlier ?? { text: Buffer.alloc(0), queriesLeft: [...this.#schema.records] }
    keepRecent(partialTexts, this, partial)
    // Past the estimated size, the engine takes a piece that is not full for the end. So from there all is queried.
    while (partial.text.length <= offset || partial.text.length >= this.bytes) {
      const sql = partial.queriesLeft.shift()
      if (sql === undefined) break
      partial.text = Buffer.concat([partial.text, this.#queryLines(sql)])
    }
    if (offset >= partial.text.length) return 0
    return partial.text.copy(piece, 0, offset)
  }

  #queryLines(sql: string): Buffer {
    const rows = query<{ record: string | Uint8Array }>(this.database, sql, { $id: this.#id })
    const parts = rows.flatMap(({ record }) => [bytesOfRecord(record), NEWLINE])
    return Buffer.concat(parts)
  }
}
