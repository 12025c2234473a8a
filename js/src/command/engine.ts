// The engine, already started. It is compiled once, and each worker is given that module.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { isMainThread, workerData } from 'node:worker_threads'
import { initSync } from '../../generated/command/sublane_engine.js'

/** How much a function runs before V8 optimises it. At V8's own figure, that takes longer than a small job does. */
const TIERING_BUDGET = 200_000_000
const V8_TIERING_BUDGET = parseInt(process.versions.v8) < 12 ? 1_800_000 : 13_000_000

function compileEngine(): WebAssembly.Module {
  setFlagsFromString(`--wasm-tiering-budget=${TIERING_BUDGET}`)
  const module = new WebAssembly.Module(readFileSync(join(__dirname, 'engine.wasm')))
  // With a flag that is not its own, Node would compile its modules afresh in each worker.
  setFlagsFromString(`--wasm-tiering-budget=${V8_TIERING_BUDGET}`)
  return module
}

export const engineModule: WebAssembly.Module = isMainThread ? compileEngine() : workerData.engineModule

initSync({ module: engineModule })

export * from '../../generated/command/sublane_engine.js'
