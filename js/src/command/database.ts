// Finds the sessions in an agent's database.

import { basename, dirname } from 'node:path'
import { unescape } from 'node:querystring'
import { databases } from './engine.js'
import type { Database, Schema } from './engine-types.js'
import { causeOf } from './errors.js'
import { say } from './language.js'
import { isDatabase, query, versionOf } from './sqlite.js'
import { type SessionRow, StoredSession } from './stored-session.js'

/** A listing is reused for this many times as long as it took, so listing takes at most a tenth of the time. */
const LISTING_LIFETIME_FACTOR = 10

/** A database's sessions, as they were when it was last listed. */
interface DatabaseListing {
  version: string
  sessions: StoredSession[]
  /** Until then the listing is used even if the database has changed. */
  freshUntil: number
}

const listings = new Map<string, DatabaseListing>()
let parsedDatabases: Database[] | undefined

function knownDatabases(): Database[] {
  parsedDatabases ??= JSON.parse(databases()) as Database[]
  return parsedDatabases
}

export function isNamedAsDatabase(name: string): boolean {
  if (!/\.(db|sqlite)$/.test(name)) return false
  return knownDatabases().some(database => new RegExp(database.name).test(name))
}

/** A database that has been listed once keeps those sessions while it is locked. */
export function sessionsIn(database: string): StoredSession[] {
  const version = versionOf(database)
  const last = listings.get(database)
  const began = performance.now()
  if (last && (last.version === version || began < last.freshUntil)) return last.sessions
  try {
    const sessions = listSessions(database)
    const elapsed = performance.now() - began
    listings.set(database, { version, sessions, freshUntil: began + LISTING_LIFETIME_FACTOR * elapsed })
    return sessions
  } catch (error) {
    if (last) return last.sessions
    throw new Error(explainSqliteError(error), { cause: error })
  }
}

/** The session as it is now. Undefined if the path is not of the form `DATABASE/ID`. */
export function storedSessionAt(path: string): StoredSession | undefined {
  const database = dirname(path)
  if (!isDatabase(database)) return undefined
  const id = unescape(basename(path))
  for (const schema of schemasOf(database)) {
    const sql = `SELECT * FROM (${schema.sessions}) WHERE id = $id`
    const [row] = query<SessionRow>(database, sql, { $id: id })
    if (row) return new StoredSession(database, schema, row)
  }
  throw new Error(say('The database has no session of this id.', '数据库中没有此 ID 的会话。'))
}

function schemasOf(database: string): Schema[] {
  const tables = query<{ name: string }>(database, "SELECT name FROM sqlite_schema WHERE type = 'table'")
  const tableNames = tables.map(table => table.name)
  const knownSchemas = knownDatabases().flatMap(known => known.schemas)
  const schemas = knownSchemas.filter(schema => tableNames.includes(schema.table))
  if (schemas.length > 0) return schemas
  throw new Error(
    say(
      "This database has no sessions in tables that Sublane knows, OpenCode's or OpenClaw's.",
      '此数据库中没有 Sublane 认识的会话表（OpenCode 或 OpenClaw）。',
    ),
  )
}

function listSessions(database: string): StoredSession[] {
  const sessions = new Map<string, StoredSession>()
  for (const schema of schemasOf(database)) {
    // Each query is tried here, so that tables that have changed are reported once, and not for each session.
    for (const sql of schema.records) query(database, sql, { $id: '' })
    for (const row of query<SessionRow>(database, schema.sessions)) {
      if (!sessions.has(row.id)) sessions.set(row.id, new StoredSession(database, schema, row))
    }
  }
  return [...sessions.values()]
}

function explainSqliteError(error: unknown): string {
  const cause = causeOf(error)
  if (cause.includes('is locked')) return say('The database is locked by another program.', '数据库被另一个程序锁定。')
  if (!cause.startsWith('no such')) return cause
  return say(
    `The database's tables are not as Sublane knows them (${cause}).`,
    `数据库的表结构与 Sublane 所知的不同（${cause}）。`,
  )
}
