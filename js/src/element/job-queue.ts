// Keeps a host's inputs: until there is a view to take them, and so that a new view can show the same run again.

import { isImmutableSnapshot, type Job, replacesRun } from './jobs.js'

/** How many snapshots in a row may wait. The earlier ones matter only if the later are refused. */
const MAX_WAITING_SNAPSHOTS = 4

export class JobQueue {
  /** The jobs that the view has been given, from the last run that it accepted. */
  #given: Job[] = []
  /** The jobs that the view has not been given yet. */
  #waiting: Job[] = []
  /** Only the last selection counts, and it is meant for the last run, so it waits behind all other jobs. */
  #waitingSelection?: Job

  all(): Job[] {
    return [...this.#given, ...this.#waiting]
  }

  /** The job that starts the run on show, or the run about to be. */
  latestRun(): Job | undefined {
    return this.#waiting.findLast(replacesRun) ?? this.#given.findLast(replacesRun)
  }

  /** Whether the host still waits for the outcome of a job. */
  isAnyAwaited(): boolean {
    return this.all().some(job => job.onSettled)
  }

  areOnlyImmutableWaiting(): boolean {
    return this.#waiting.length > 0 && this.#waiting.every(isImmutableSnapshot)
  }

  add(job: Job): void {
    if (job.kind === 'select') {
      this.#waitingSelection = job
      return
    }
    const latest = [...this.#waiting.slice(-MAX_WAITING_SNAPSHOTS), job]
    const hasTooManySnapshots =
      latest.length > MAX_WAITING_SNAPSHOTS && latest.every(({ field }) => field === 'snapshot')
    if (hasTooManySnapshots) this.#waiting.splice(-MAX_WAITING_SNAPSHOTS, 1)
    this.#waiting.push(job)
  }

  takeWaiting(): Job[] {
    const jobs = this.#waiting.splice(0)
    if (this.#waitingSelection) jobs.push(this.#waitingSelection)
    this.#waitingSelection = undefined
    return jobs
  }

  /** Takes the waiting jobs up to the first that is not done: those that an earlier view has shown. */
  takeLeadingDone(): Job[] {
    const firstNew = this.#waiting.findIndex(job => !job.isDone)
    return this.#waiting.splice(0, firstNew < 0 ? this.#waiting.length : firstNew)
  }

  /** Takes the first waiting download that is not done, and every job after it. */
  takeFromFirstDownload(): Job[] {
    const first = this.#waiting.findIndex(job => job.kind === 'address' && !job.isDone)
    return first < 0 ? [] : this.#waiting.splice(first)
  }

  markGiven(job: Job): void {
    this.#given.push(job)
  }

  /** Makes the given jobs wait again, for the next view. */
  requeueGiven(): void {
    this.#waiting = this.all()
    this.#given = []
  }

  /** A run that was refused leaves a marker, so that the events after it mean the same when they are given again. */
  dropGiven(job: Job): void {
    const index = this.#given.indexOf(job)
    if (index < 0) return
    if (job.field === 'src' || job.field === 'load') {
      this.#given[index] = { kind: 'refused', field: job.field, isDone: true }
    } else {
      this.#given.splice(index, 1)
    }
  }

  /** Exports stay, since they have yet to give their text. */
  dropGivenBefore(job: Job): void {
    const earlier = this.#given.splice(0, this.#given.indexOf(job))
    const exports = earlier.filter(({ kind }) => kind === 'export')
    this.#given.unshift(...exports)
  }
}
