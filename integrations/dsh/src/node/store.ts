// Records of one kind on disk: one file of JSON lines for each session, in a folder that dsh does not read.

import * as files from 'node:fs/promises'
import { join } from 'node:path'
import { messageOf, type Page } from '../protocol.js'
import type { Kind } from './records.js'

const PAGE_BYTES = 1 << 20
/** Memory stays bounded when the disk stops answering. */
export const MOST_UNSAVED = 100_000

/** `request` comes from the network. */
export function sessionIdOf(request: unknown): string {
  const { sessionId } = (request ?? {}) as Record<string, unknown>
  if (typeof sessionId !== 'string' || !sessionId) throw new Error('sessionId must be the id of a session.')
  return sessionId
}

export class Store<Kept> {
  #unsaved = new Map<string, Kept[]>()
  #unsavedCount = 0
  #problems = new Map<string, string>()
  /** One operation at a time: a read sees all earlier records, and a stuck disk holds only one of Node's threads. */
  #queue: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly folder: string,
    private readonly kind: Kind<Kept>,
    private readonly warn: (message: string) => void,
    private readonly disk: Pick<typeof files, 'appendFile' | 'mkdir' | 'open'> = files,
  ) {}

  add(sessionId: string, record: Kept): void {
    if (this.#unsavedCount >= MOST_UNSAVED) return this.#lose(sessionId, 'the disk does not keep up')
    const batch = this.#unsaved.get(sessionId) ?? []
    this.#unsaved.set(sessionId, batch)
    batch.push(record)
    if (this.#unsavedCount++ === 0) void this.#enqueue(() => this.#save())
  }

  async read(request: unknown): Promise<Page<Kept>> {
    const sessionId = sessionIdOf(request)
    const { cursor } = request as Record<string, unknown>
    if (typeof cursor !== 'number' || !Number.isSafeInteger(cursor) || cursor < 0)
      throw new Error('cursor must be a whole number, 0 or more.')
    return this.#enqueue(() => this.#readPage(sessionId, cursor))
  }

  async saved(): Promise<void> {
    await this.#queue
  }

  #enqueue<Result>(operation: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(operation)
    this.#queue = result.catch(() => undefined)
    return result
  }

  #path(sessionId: string): string {
    return join(this.folder, `${encodeURIComponent(sessionId)}.jsonl`)
  }

  #lose(sessionId: string, cause: string): void {
    const problem = `${this.kind.name} could not be saved in ${this.folder}: ${cause}`
    const isNews = !this.#problems.has(sessionId)
    this.#problems.set(sessionId, problem)
    if (isNews) this.warn(problem)
  }

  async #save(): Promise<void> {
    const batches = this.#unsaved
    this.#unsaved = new Map()
    this.#unsavedCount = 0
    for (const [sessionId, records] of batches) {
      try {
        await this.disk.mkdir(this.folder, { recursive: true, mode: 0o700 })
        // The first line break closes a line that a crash may have cut short.
        await this.disk.appendFile(
          this.#path(sessionId),
          `\n${records.map(record => JSON.stringify(record)).join('\n')}\n`,
          { mode: 0o600 },
        )
      } catch (error) {
        this.#lose(sessionId, messageOf(error))
      }
    }
  }

  async #readPage(sessionId: string, cursor: number): Promise<Page<Kept>> {
    const bytes = await this.#readBytes(this.#path(sessionId), cursor)
    const hasMore = bytes.length === PAGE_BYTES
    // A last line with no end is left for the next read, unless it fills the page.
    const length = bytes.lastIndexOf('\n') + 1 || (hasMore ? PAGE_BYTES : 0)
    const lines = bytes.toString('utf8', 0, length).split('\n').filter(Boolean)
    const records = lines.flatMap(line => this.#parse(line))
    const damage =
      records.length < lines.length
        ? `Damaged lines in ${this.#path(sessionId)}: ${lines.length - records.length}`
        : undefined
    return { records, cursor: cursor + length, hasMore, problem: this.#problems.get(sessionId) ?? damage }
  }

  async #readBytes(path: string, position: number): Promise<Buffer> {
    let file
    try {
      file = await this.disk.open(path)
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(PAGE_BYTES), 0, PAGE_BYTES, position)
      return buffer.subarray(0, bytesRead)
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return Buffer.alloc(0)
      throw error
    } finally {
      await file?.close()
    }
  }

  #parse(line: string): Kept[] {
    try {
      const record = JSON.parse(line)
      return this.kind.isWhole(record) ? [record] : []
    } catch {
      return []
    }
  }
}
