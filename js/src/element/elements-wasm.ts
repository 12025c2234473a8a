// The WebAssembly behind the custom element, from crates/elements.

import instantiate from '../../generated/sublane_elements.js'
import { createStarter } from '../wasm.js'

/** Filled in by scripts/bundle.ts. */
declare const PACKED_ELEMENTS: string

/** The other exports work once this has resolved. */
export const start = createStarter(PACKED_ELEMENTS, instantiate)

export * from '../../generated/sublane_elements.js'
