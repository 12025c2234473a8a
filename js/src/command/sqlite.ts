// SQLite files, read through Node's own module and never written to.

import { closeSync, constants, openSync, readSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import * as zlib from 'node:zlib'
import { say } from './language.js'

const SIGNATURE_BYTES = 16
const DATABASE_SIGNATURE = Buffer.from('SQLite format 3\0').toString('hex')
const JOURNAL_SIGNATURES = ['377f0682', '377f0683', 'd9d505f920a163d7']
/** How long to wait for an agent that has locked the file. */
const LOCK_TIMEOUT_MILLISECONDS = 250

/** What is used of `node:sqlite`, which Node 20's types lack. */
interface Sqlite {
  DatabaseSync: new (path: string, options: { readOnly: true }) => Connection
}

interface Connection {
  exec(sql: string): void
  prepare(sql: string): { all(parameters: Record<string, string>): unknown[] }
  close(): void
}

/** A file's first bytes, in hexadecimal. Empty if the path is not a file that can be read. */
function signatureOf(path: string): string {
  try {
    if (!statSync(path).isFile()) return ''
    const start = Buffer.alloc(SIGNATURE_BYTES)
    const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
    try {
      readSync(file, start)
    } finally {
      closeSync(file)
    }
    return start.toString('hex')
  } catch {
    return ''
  }
}

export function isDatabase(path: string): boolean {
  return signatureOf(path) === DATABASE_SIGNATURE
}

/** Whether a file is a database, or a journal that holds pages of one. */
export function holdsDatabasePages(path: string): boolean {
  const signature = signatureOf(path)
  return [DATABASE_SIGNATURE, ...JOURNAL_SIGNATURES].some(known => signature.startsWith(known))
}

function loadSqlite(): Sqlite {
  // Node would print that the module is experimental.
  process.removeAllListeners('warning')
  try {
    // OpenClaw packs some rows with zstd, which came to Node a little after SQLite.
    if (!('zstdDecompressSync' in zlib)) throw new Error('There is no zstd.')
    return createRequire(__filename)('node:sqlite') as Sqlite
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
    connection.exec(`PRAGMA busy_timeout = ${LOCK_TIMEOUT_MILLISECONDS}`)
    return connection.prepare(sql).all(parameters) as Row[]
  } finally {
    connection.close()
  }
}

/** A text that changes whenever the database does. Most of a live database may lie in its write-ahead log. */
export function versionOf(path: string): string {
  const writeAheadLog = `${path}-wal`
  return `${fileVersionOf(path)}-${fileVersionOf(writeAheadLog)}`
}

function fileVersionOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false })
  return `${stats?.size ?? 0}-${stats?.mtimeMs ?? 0}`
}
