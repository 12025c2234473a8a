// The true times on disk: one file of JSON lines for each session, in a folder that dsh does not read.

import * as files from 'node:fs/promises'
import { join } from 'node:path'
import { messageOf, type Timing, type TimingPage } from '../timing.js'

const PAGE_BYTES = 1 << 20
/** Memory stays bounded when the disk stops answering. */
export const MOST_UNSAVED = 100_000

export class TimingStore {
  #unsaved = new Map<string, Timing[]>()
  #unsavedCount = 0
  #problems = new Map<string, string>()
  /** One operation at a time: a read sees all earlier times, and a stuck disk holds only one of Node's threads. */
  #queue: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly folder: string,
    private readonly warn: (message: string) => void,
    private readonly disk: Pick<typeof files, 'appendFile' | 'mkdir' | 'open'> = files,
  ) {}

  add(sessionId: string, timing: Timing): void {
    if (this.#unsavedCount >= MOST_UNSAVED) return this.#lose(sessionId, 'the disk does not keep up')
    const batch = this.#unsaved.get(sessionId) ?? []
    this.#unsaved.set(sessionId, batch)
    batch.push(timing)
    if (this.#unsavedCount++ === 0) void this.#enqueue(() => this.#save())
  }

  /** `request` comes from the network. */
  async read(request: unknown): Promise<TimingPage> {
    const { sessionId, cursor } = (request ?? {}) as Record<string, unknown>
    if (typeof sessionId !== 'string' || !sessionId) throw new Error('sessionId must be the id of a session.')
    if (typeof cursor !== 'number' || !Number.isSafeInteger(cursor) || cursor < 0) throw new Error('cursor must be a whole number, 0 or more.')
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
    const problem = `Times could not be saved in ${this.folder}: ${cause}`
    const isNews = !this.#problems.has(sessionId)
    this.#problems.set(sessionId, problem)
    if (isNews) this.warn(problem)
  }

  async #save(): Promise<void> {
    const batches = this.#unsaved
    this.#unsaved = new Map()
    this.#unsavedCount = 0
    for (const [sessionId, timings] of batches) {
      try {
        await this.disk.mkdir(this.folder, { recursive: true, mode: 0o700 })
        // The first line break closes a line that a crash may have cut short.
        await this.disk.appendFile(this.#path(sessionId), `\n${timings.map(timing => JSON.stringify(timing)).join('\n')}\n`, { mode: 0o600 })
      } catch (error) {
        this.#lose(sessionId, messageOf(error))
      }
    }
  }

  async #readPage(sessionId: string, cursor: number): Promise<TimingPage> {
    const bytes = await this.#readBytes(this.#path(sessionId), cursor)
    const hasMore = bytes.length === PAGE_BYTES
    // A last line with no end is left for the next read, unless it fills the page.
    const length = bytes.lastIndexOf('\n') + 1 || (hasMore ? PAGE_BYTES : 0)
    const lines = bytes.toString('utf8', 0, length).split('\n').filter(Boolean)
    const timings = lines.flatMap(parseTiming)
    const damage = timings.length < lines.length ? `Damaged lines in ${this.#path(sessionId)}: ${lines.length - timings.length}` : undefined
    return { timings, cursor: cursor + length, hasMore, problem: this.#problems.get(sessionId) ?? damage }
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
}

function parseTiming(line: string): Timing[] {
  try {
    const { callId, start, end } = JSON.parse(line)
    return typeof callId === 'string' && Number.isFinite(start) && Number.isFinite(end) ? [{ callId, start, end }] : []
  } catch {
    return []
  }
}
