// A worker: does each batch of jobs that it is sent, and sends back their answers.

import { parentPort, workerData } from 'node:worker_threads'
import { DiskFile } from '../disk.js'
import type { Job, JobFile } from '../engine-types.js'
import { PriceTable, WorkerEngine } from '../engine.js'

const SMALL_FILE_BYTES = 256 * 1024

const engine = new WorkerEngine(new PriceTable(workerData.prices))

/** With room for a byte more, which shows that the file has grown. */
const content = new Uint8Array(SMALL_FILE_BYTES + 1)
let contentLength = 0
let contentPath = ''

/** Its start is looked at, and then all of it, and the disk is asked only once. */
class SmallFile extends DiskFile {
  protected override readPiece(piece: Uint8Array, offset: number): number {
    if (contentPath !== this.path) {
      contentLength = super.readPiece(content, 0)
      contentPath = this.path
    }
    if (contentLength > SMALL_FILE_BYTES) return super.readPiece(piece, offset)
    const part = content.subarray(offset, Math.min(offset + piece.length, contentLength))
    piece.set(part)
    return part.length
  }
}

function answerOf({ order, files, textBytes, hasGrown }: Job): Uint8Array | undefined {
  contentPath = ''
  const isReadThrough = (file: JobFile) => file.bytes <= Math.min(textBytes, SMALL_FILE_BYTES)
  const diskFiles = files.map(file => (isReadThrough(file) ? new SmallFile(file) : new DiskFile(file)))
  return engine.run(order, diskFiles, hasGrown)
}

parentPort?.on('message', (jobs: Job[]) => parentPort?.postMessage(jobs.map(answerOf)))
