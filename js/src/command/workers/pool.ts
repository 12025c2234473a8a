// Workers that take jobs from one queue, and end once they are idle, which gives their memory back.

import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { markUnreadable } from '../disk.js'
import type { Job } from '../engine-types.js'
import { engineModule } from '../engine.js'
import { causeOf } from '../errors.js'
import { say } from '../language.js'

/** Small jobs go together until they have this much text, since each message has a cost. */
const BATCH_BYTES = 2 * 1024 * 1024

/** Undefined leaves the work to the main thread. */
export type Answer = Uint8Array | undefined

export interface PoolSettings {
  /** The user's table of prices. */
  prices?: Uint8Array | undefined
  /** Is told of each session that has killed a worker. */
  onLoss?: ((message: string) => void) | undefined
}

interface QueuedJob {
  job: Job
  signal: AbortSignal | undefined
  /** A worker died with this job in its batch, so it is tried by itself. */
  isSuspect: boolean
  settle(answer: Answer): void
}

interface PooledWorker {
  thread: Worker
  /** Empty while it is idle. */
  batch: QueuedJob[]
  hasStarted: boolean
  idleTimer?: NodeJS.Timeout
}

export class WorkerPool {
  /** These must be set before the first job. */
  settings: PoolSettings = {}
  readonly #idleMilliseconds: number
  #queue: QueuedJob[] = []
  readonly #workers = new Set<PooledWorker>()
  #wantedWorkers = 0

  constructor(idleMilliseconds: number) {
    this.#idleMilliseconds = idleMilliseconds
  }

  /** The job waits for `start`. */
  add(job: Job, signal?: AbortSignal): Promise<Answer> {
    return new Promise(settle => this.#queue.push({ job, signal, isSuspect: false, settle }))
  }

  start(workerCount: number): void {
    this.#wantedWorkers = workerCount
    this.#dispatch()
  }

  #dispatch(): void {
    this.#queue = this.#queue.filter(({ signal }) => !signal?.aborted)
    // No worker could be started.
    if (this.#wantedWorkers === 0) {
      for (const { settle } of this.#queue.splice(0)) settle(undefined)
    }
    const idleWorkers = [...this.#workers].filter(worker => worker.batch.length === 0)
    while (this.#queue.length > 0 && (idleWorkers.length > 0 || this.#workers.size < this.#wantedWorkers)) {
      const worker = idleWorkers.pop() ?? this.#newWorker()
      clearTimeout(worker.idleTimer)
      worker.batch = this.#takeBatch()
      worker.thread.ref()
      worker.thread.postMessage(worker.batch.map(({ job }) => job))
    }
  }

  #takeBatch(): QueuedJob[] {
    let count = 0
    let bytes = 0
    for (const { job, isSuspect } of this.#queue) {
      count++
      bytes += job.textBytes
      if (isSuspect || bytes >= BATCH_BYTES) break
    }
    return this.#queue.splice(0, count)
  }

  #newWorker(): PooledWorker {
    const thread = new Worker(join(__dirname, 'worker.js'), {
      workerData: { engineModule, prices: this.settings.prices },
    })
    const worker: PooledWorker = { thread, batch: [], hasStarted: false }
    let cause = ''
    thread.on('message', (message: Answer[] | 'started') => {
      if (message === 'started') worker.hasStarted = true
      else this.#onAnswers(worker, message)
    })
    thread.on('error', error => (cause = causeOf(error)))
    thread.on('exit', () => this.#onExit(worker, cause))
    this.#workers.add(worker)
    return worker
  }

  #onAnswers(worker: PooledWorker, answers: Answer[]): void {
    for (const [index, { settle }] of worker.batch.entries()) settle(answers[index])
    worker.batch = []
    worker.thread.unref()
    worker.idleTimer = setTimeout(() => this.#end(worker), this.#idleMilliseconds).unref()
    this.#dispatch()
  }

  #end(worker: PooledWorker): void {
    this.#workers.delete(worker)
    void worker.thread.terminate()
  }

  #onExit(worker: PooledWorker, cause: string): void {
    this.#workers.delete(worker)
    const [first, ...others] = worker.batch
    if (!worker.hasStarted) {
      this.#queue.unshift(...worker.batch)
      this.#wantedWorkers = this.#workers.size
    } else if (others.length > 0) {
      this.#queue.unshift(...worker.batch.map(queued => ({ ...queued, isSuspect: true })))
    } else if (first) {
      this.#giveUp(first, cause)
    }
    this.#dispatch()
  }

  /** The main thread must not read what has killed a worker. */
  #giveUp({ job, settle }: QueuedJob, cause: string): void {
    const message = say(`The worker that was reading it stopped. ${cause}`, `读取它的工作线程已停止。${cause}`).trim()
    for (const ownFile of job.files.slice(0, 1)) {
      markUnreadable(ownFile, message)
      this.settings.onLoss?.(`${ownFile.path}: ${message}`)
    }
    settle(undefined)
  }
}
