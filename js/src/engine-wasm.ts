// The WebAssembly behind `analyze` and `compare`, from crates/engine.

import instantiate from '../generated/sublane_engine.js'
import { createStarter } from './wasm.js'

/** Filled in by scripts/bundle.ts. */
declare const PACKED_ENGINE: string

/** The other exports work once this has resolved. */
export const start = createStarter(PACKED_ENGINE, instantiate)

export * from '../generated/sublane_engine.js'
