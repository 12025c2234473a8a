// SQLite files, read through Node's own module. They are never written to.

import { closeSync, constants, openSync, readSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import * as zlib from 'node:zlib'
import { say } from './words.js'

const SIGNATURE = Buffer.from('SQLite format 3\0').toString('hex')
const JOURNAL_SIGNATURES = ['377f0682', '377f0683', 'd9d505f920a163d7']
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

/** In hexadecimal. Empty for what is no file that can be read. */
function firstBytes(path: string): string {
  try {
    if (!statSync(path).isFile()) return ''
    const start = Buffer.alloc(16)
    const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
    readSync(file, start)
    closeSync(file)
    return start.toString('hex')
  } catch {
    return ''
  }
}

export function isDatabase(path: string): boolean {
  return firstBytes(path) === SIGNATURE
}

/** Whether it is a database, or a journal that holds pages of one. */
export function holdsDatabasePages(path: string): boolean {
  const start = firstBytes(path)
  return [SIGNATURE, ...JOURNAL_SIGNATURES].some(signature => start.startsWith(signature))
}

function loadSqlite(): Sqlite {
  // Node would print that the module is experimental.
  process.removeAllListeners('warning')
  try {
    // OpenClaw packs some rows with zstd, which came to Node a little after SQLite.
    if (!('zstdDecompressSync' in zlib)) throw new Error('There is no zstd.')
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
