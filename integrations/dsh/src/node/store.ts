// Records of one kind on disk: one file of JSON lines for each session, in a folder that dsh does not read.

import * as files from 'node:fs/promises'
import { join } from 'node:path'
import { messageOf, type RecordPage } from '../protocol.js'
import type { RecordKind } from './records.js'

const PAGE_BYTES = 1024 * 1024
const OWNER_ONLY_FOLDER = 0o700
const OWNER_ONLY_FILE = 0o600
/** Memory stays bounded when the disk stops answering. */
export const MAX_UNSAVED = 100_000

/** `request` comes from the network. */
export function sessionIdOf(request: unknown): string {
  const { sessionId } = (request ?? {}) as Record<string, unknown>
  if (typeof sessionId !== 'string' || !sessionId) throw new Error('sessionId must be the id of a session.')
  return sessionId
}

function cursorOf(request: unknown): number {
  const { cursor } = request as Record<string, unknown>
  if (typeof cursor !== 'number' || !Number.isSafeInteger(cursor) || cursor < 0) {
    throw new Error('cursor must be a whole number, 0 or more.')
  }
  return cursor
}

export class Store<Item> {
  #unsaved = new Map<string, Item[]>()
  #unsavedCount = 0
  /** For each session that has lost records, the last cause. */
  readonly #problems = new Map<string, string>()
  /** One operation at a time: a read sees all earlier records, and a stuck disk holds only one of Node's threads. */
  #queue: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly folder: string,
    private readonly kind: RecordKind<Item>,
    private readonly warn: (message: string) => void,
    private readonly disk: Pick<typeof files, 'appendFile' | 'mkdir' | 'open'> = files,
  ) {}

  add(sessionId: string, record: Item): void {
    if (this.#unsavedCount >= MAX_UNSAVED) {
      this.#noteLoss(sessionId, 'the disk does not keep up')
      return
    }
    const batch = this.#unsaved.get(sessionId) ?? []
    this.#unsaved.set(sessionId, batch)
    batch.push(record)
    const isSaveQueued = this.#unsavedCount > 0
    this.#unsavedCount++
    if (!isSaveQueued) void this.#enqueue(() => this.#save())
  }

  async read(request: unknown): Promise<RecordPage<Item>> {
    const sessionId = sessionIdOf(request)
    const cursor = cursorOf(request)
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

  #noteLoss(sessionId: string, cause: string): void {
    const problem = `${this.kind.name} could not be saved in ${this.folder}: ${cause}`
    const isFirstLoss = !this.#problems.has(sessionId)
    this.#problems.set(sessionId, problem)
    if (isFirstLoss) this.warn(problem)
  }

  async #save(): Promise<void> {
    const batches = this.#unsaved
    this.#unsaved = new Map()
    this.#unsavedCount = 0
    for (const [sessionId, records] of batches) {
      try {
        await this.disk.mkdir(this.folder, { recursive: true, mode: OWNER_ONLY_FOLDER })
        const lines = records.map(record => JSON.stringify(record))
        // The first line break closes a line that a crash may have cut short.
        const text = `\n${lines.join('\n')}\n`
        await this.disk.appendFile(this.#path(sessionId), text, { mode: OWNER_ONLY_FILE })
      } catch (error) {
        this.#noteLoss(sessionId, messageOf(error))
      }
    }
  }

  async #readPage(sessionId: string, cursor: number): Promise<RecordPage<Item>> {
    const path = this.#path(sessionId)
    const bytes = await this.#readBytes(path, cursor)
    const hasMore = bytes.length === PAGE_BYTES
    // A last line with no end is left for the next read, unless it fills the page.
    let length = bytes.lastIndexOf('\n') + 1
    if (length === 0 && hasMore) length = PAGE_BYTES
    const text = bytes.toString('utf8', 0, length)
    const lines = text.split('\n').filter(line => line !== '')
    const records = lines.flatMap(line => this.#parse(line))
    const damagedCount = lines.length - records.length
    const damage = damagedCount > 0 ? `Damaged lines in ${path}: ${damagedCount}` : undefined
    const problem = this.#problems.get(sessionId) ?? damage
    return { records, cursor: cursor + length, hasMore, problem }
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

  /** Empty for a damaged line. */
  #parse(line: string): Item[] {
    try {
      const record = JSON.parse(line)
      return this.kind.isValid(record) ? [record] : []
    } catch {
      return []
    }
  }
}
