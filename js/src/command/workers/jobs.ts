// Gives jobs to workers, if there is enough work to be worth starting them.

import { availableParallelism } from 'node:os'
import { isMarkedUnreadable } from '../disk.js'
import type { Job } from '../engine-types.js'
import { UsageError } from '../errors.js'
import { type Answer, type PoolSettings, WorkerPool } from './pool.js'

/** The main thread reads this much in about the time that a worker takes to start. */
const BYTES_PER_WORKER = 8 * 1024 * 1024
/** A growing log under this size is read again in a few milliseconds. */
const SMALLEST_KEPT_BYTES = 1024 * 1024

/** Long enough for the next round of jobs to come. */
const IDLE_MILLISECONDS = 1000
/** An agent may write nothing for some minutes, and then go on. */
const GROWING_IDLE_MILLISECONDS = 5 * 60_000

const pool = new WorkerPool(IDLE_MILLISECONDS)
/** Its one worker keeps the logs that are growing. */
const growingPool = new WorkerPool(GROWING_IDLE_MILLISECONDS)

/** Undefined leaves the count to the size of the work. */
let chosenCount: number | undefined

export function setUpWorkers(settings: PoolSettings): void {
  chosenCount = chosenWorkerCount()
  pool.settings = settings
  growingPool.settings = settings
}

function chosenWorkerCount(): number | undefined {
  const text = process.env.SUBLANE_WORKERS
  if (!text) return undefined
  if (/^\d{1,3}$/.test(text)) return Number(text)
  throw new UsageError(
    `SUBLANE_WORKERS takes a number from 0 to 999, not "${text}".`,
    `SUBLANE_WORKERS 应为 0 到 999 的数字，而不是“${text}”。`,
  )
}

/** A file that is only looked at now is read next, and the workers should be ready by then. */
function bytesToCome({ files, textBytes }: Job): number {
  return Math.max(textBytes, files[0]?.bytes ?? 0)
}

/** Starts the jobs that the engine has listed, and returns the answer of each. `signal` drops those not yet begun. */
export function startJobs(json: string, signal?: AbortSignal): Promise<Answer>[] {
  const listed = JSON.parse(json) as (Job | null)[]
  const jobs = listed.map(job => (job?.files.some(isMarkedUnreadable) ? null : job))
  const bytes = jobs.reduce((sum, job) => sum + (job ? bytesToCome(job) : 0), 0)
  const workerCount = chosenCount ?? Math.min(availableParallelism(), Math.floor(bytes / BYTES_PER_WORKER))
  const answers = jobs.map(async job => {
    if (!job || chosenCount === 0) return undefined
    if (job.hasGrown && job.textBytes >= SMALLEST_KEPT_BYTES) return growingPool.add(job)
    return workerCount > 0 ? pool.add({ ...job, hasGrown: false }, signal) : undefined
  })
  if (workerCount > 0) pool.start(workerCount)
  growingPool.start(1)
  return answers
}
