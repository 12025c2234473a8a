// The sessions in an agent's database. Each stands for a log at the path `DATABASE/ID`.

import { basename, dirname, sep } from 'node:path'
import { unescape } from 'node:querystring'
import * as zlib from 'node:zlib'
import { databases } from '../engine.js'
import type { LogFile } from './disk.js'
import type { Database, Schema } from './engine-types.js'
import { isDatabase, query, versionOf } from './sqlite.js'
import { causeOf, say } from './words.js'

const NEWLINE = Buffer.from('\n')
/** So many sessions keep their text between reads. */
const HELD_SESSIONS = 16

let known: Database[] | undefined
const knownDatabases = (): Database[] => (known ??= JSON.parse(databases()) as Database[])

export function isNamedAsDatabase(name: string): boolean {
  return /\.(db|sqlite)$/.test(name) && knownDatabases().some(database => new RegExp(database.name).test(name))
}

interface SessionRow {
  id: string
  modified: number
  bytes: number
}

/** A session's text as far as it has been asked for. */
interface Reading {
  text: Buffer
  queriesLeft: string[]
}

const readings = new Map<StoredSession, Reading>()
/** A page that follows a session asks for it several times a second. */
const sentTexts = new Map<string, Buffer>()

function keepRecent<Key, Value>(held: Map<Key, Value>, key: Key, value: Value): void {
  held.delete(key)
  held.set(key, value)
  for (const oldest of [...held.keys()].slice(0, -HELD_SESSIONS)) held.delete(oldest)
}

function unpacked(record: string | Uint8Array): Uint8Array {
  if (typeof record === 'string') return Buffer.from(record)
  return (zlib as unknown as { zstdDecompressSync(packed: Uint8Array): Buffer }).zstdDecompressSync(record)
}

export class StoredSession implements LogFile {
  readonly path: string
  readonly modified: number
  /** An estimate, which is never too high. */
  readonly bytes: number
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

  #lines(sql: string): Buffer {
    const rows = query<{ record: string | Uint8Array }>(this.database, sql, { $id: this.#id })
    return Buffer.concat(rows.flatMap(({ record }) => [unpacked(record), NEWLINE]))
  }

  /** All of it, as it is now. */
  text(): Buffer {
    const stamp = `${this.path} ${this.modified} ${this.bytes}`
    const text = sentTexts.get(stamp) ?? Buffer.concat(this.#schema.records.map(sql => this.#lines(sql)))
    keepRecent(sentTexts, stamp, text)
    return text
  }

  /** Runs only the queries that it must, since a listing reads no more than a session's first lines. */
  read(piece: Uint8Array, offset: number): number {
    const reading = (offset > 0 && readings.get(this)) || {
      text: Buffer.alloc(0),
      queriesLeft: [...this.#schema.records],
    }
    keepRecent(readings, this, reading)
    // A piece that is not full, past the size that was given, would be taken for the end.
    while (reading.text.length <= offset || reading.text.length >= this.bytes) {
      const sql = reading.queriesLeft.shift()
      if (sql === undefined) break
      reading.text = Buffer.concat([reading.text, this.#lines(sql)])
    }
    return offset < reading.text.length ? reading.text.copy(piece, 0, offset) : 0
  }
}

function schemasOf(database: string): Schema[] {
  const tables = query<{ name: string }>(database, "SELECT name FROM sqlite_schema WHERE type = 'table'").map(
    table => table.name,
  )
  const schemas = knownDatabases().flatMap(({ schemas }) => schemas.filter(schema => tables.includes(schema.table)))
  if (schemas.length > 0) return schemas
  throw new Error(
    say(
      "This database has no sessions in tables that Sublane knows, OpenCode's or OpenClaw's.",
      '此数据库中没有 Sublane 认识的会话表（OpenCode 或 OpenClaw）。',
    ),
  )
}

function list(database: string): StoredSession[] {
  const sessions = new Map<string, StoredSession>()
  for (const schema of schemasOf(database)) {
    // Tables that have changed are then reported once, and not for each session.
    for (const sql of schema.records) query(database, sql, { $id: '' })
    for (const row of query<SessionRow>(database, schema.sessions)) {
      if (!sessions.has(row.id)) sessions.set(row.id, new StoredSession(database, schema, row))
    }
  }
  return [...sessions.values()]
}

const listings = new Map<string, { version: string; sessions: StoredSession[]; freshUntil: number }>()

/** A database that has been listed once keeps those sessions while it is locked. */
export function sessionsIn(database: string): StoredSession[] {
  const version = versionOf(database)
  const last = listings.get(database)
  const began = performance.now()
  if (last && (last.version === version || began < last.freshUntil)) return last.sessions
  try {
    const sessions = list(database)
    // Listing a large database that keeps changing takes at most a tenth of the time.
    listings.set(database, { version, sessions, freshUntil: began + 10 * (performance.now() - began) })
    return sessions
  } catch (error) {
    if (last) return last.sessions
    throw new Error(explain(causeOf(error)), { cause: error })
  }
}

function explain(cause: string): string {
  if (cause.includes('is locked')) return say('The database is locked by another program.', '数据库被另一个程序锁定。')
  if (!cause.startsWith('no such')) return cause
  return say(
    `The database's tables are not as Sublane knows them (${cause}).`,
    `数据库的表结构与 Sublane 所知的不同（${cause}）。`,
  )
}

/** The session as it is now. Undefined if the path is not of the form `DATABASE/ID`. */
export function storedSessionAt(path: string): StoredSession | undefined {
  const database = dirname(path)
  if (!isDatabase(database)) return undefined
  for (const schema of schemasOf(database)) {
    const [row] = query<SessionRow>(database, `SELECT * FROM (${schema.sessions}) WHERE id = $id`, {
      $id: unescape(basename(path)),
    })
    if (row) return new StoredSession(database, schema, row)
  }
  throw new Error(say('The database has no session of this id.', '数据库中没有此 ID 的会话。'))
}
