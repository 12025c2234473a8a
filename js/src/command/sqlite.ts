// SQLite files, read through Node's own module. They are never written to.

import { closeSync, constants, openSync, readSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { say } from './words.js'

const SIGNATURE = Buffer.from('SQLite format 3\0')
/** How long to wait for an agent that has locked the file. */
const PATIENCE_MILLISECONDS = 250

/** What is used of `node:sqlite`, which Node 20's types lack. */
interface Sqlite {
  DatabaseSync: new (path: string, options: { readOnly: true }) => Connection
}

interface Connection {
  exec(sql: string): void
  prepare(sql: string): { all(parameters: Record<string, string>): unknown[] }
  close(): void
}

export function isDatabase(path: string): boolean {
  try {
    if (!statSync(path).isFile()) return false
    const start = Buffer.alloc(SIGNATURE.length)
    const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
    readSync(file, start)
    closeSync(file)
    return start.equals(SIGNATURE)
  } catch {
    return false
  }
}

function loadSqlite(): Sqlite {
  // Node would print that the module is experimental.
  process.removeAllListeners('warning')
  try {
    return createRequire(import.meta.url)('node:sqlite') as Sqlite
  } catch (error) {
    const cause = say(
      `Reading a database needs Node 22.15 or later, and this is ${process.version}.`,
      `读取数据库需要 Node 22.15 或更高版本，当前为 ${process.version}。`,
    )
    throw new Error(cause, { cause: error })
  }
}

/** The file is open only for as long as the query takes, so that the agent is not kept waiting. */
export function query<Row>(path: string, sql: string, parameters: Record<string, string> = {}): Row[] {
  const { DatabaseSync } = loadSqlite()
  const connection = new DatabaseSync(path, { readOnly: true })
  try {
    connection.exec(`PRAGMA busy_timeout = ${PATIENCE_MILLISECONDS}`)
    return connection.prepare(sql).all(parameters) as Row[]
  } finally {
    connection.close()
  }
}

/** Changes whenever the database does. Most of a live one may lie in its write-ahead log. */
export function versionOf(path: string): string {
  const states = [path, `${path}-wal`].map(file => statSync(file, { throwIfNoEntry: false }))
  return states.map(state => `${state?.size ?? 0}-${state?.mtimeMs ?? 0}`).join('-')
}
