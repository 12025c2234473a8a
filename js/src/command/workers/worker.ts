// A worker: does each batch of jobs that it is sent, and sends back their answers.

import { parentPort, workerData } from 'node:worker_threads'
import { DiskFile } from '../disk.js'
import type { Job } from '../engine-types.js'
import { PriceTable, WorkerEngine } from '../engine.js'

const engine = new WorkerEngine(new PriceTable(workerData.prices))

/** One file at a time is kept here, which spares the garbage collector. */
let buffer = new Uint8Array()

/** A file for which the disk is asked only once. */
class KeptFile extends DiskFile {
  #content: Uint8Array | undefined

  protected override readPiece(piece: Uint8Array, offset: number): number {
    this.#content ??= this.#readWhole()
    const hasGrown = this.#content.length > this.bytes
    if (hasGrown) return super.readPiece(piece, offset)
    const part = this.#content.subarray(offset, offset + piece.length)
    piece.set(part)
    return part.length
  }

  #readWhole(): Uint8Array {
    if (buffer.length <= this.bytes) buffer = new Uint8Array(this.bytes + 1)
    return buffer.subarray(0, super.readPiece(buffer, 0))
  }
}

function answerOf({ order, files, isReadTwice, hasGrown }: Job): Uint8Array | undefined {
  const diskFiles = files.map(file => (isReadTwice ? new KeptFile(file) : new DiskFile(file)))
  return engine.run(order, diskFiles, hasGrown)
}

parentPort?.on('message', (jobs: Job[]) => parentPort?.postMessage(jobs.map(answerOf)))
parentPort?.postMessage('started')
