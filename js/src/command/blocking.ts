// Blocking reads and writes, on a pipe that was opened not to block.

import { codeOf } from './errors.js'

const WAIT_MILLISECONDS = 1

/** Tries again until the pipe's other end has caught up. */
export function retryWhileBusy<Value>(work: () => Value): Value {
  while (true) {
    try {
      return work()
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') throw error
      sleepSync(WAIT_MILLISECONDS)
    }
  }
}

function sleepSync(milliseconds: number): void {
  const neverChanged = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT))
  Atomics.wait(neverChanged, 0, 0, milliseconds)
}
