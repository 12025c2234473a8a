// The WebAssembly behind <sublane-trajectory> and <sublane-waterfall>, from crates/elements.

import instantiate, { mountTrajectory, mountWaterfall, painted } from '../../generated/sublane_views.js'
import { createStarter } from '../wasm.js'
import type { Backend } from './backend.js'

/** Filled in by scripts/bundle.ts. */
declare const PACKED_VIEWS: string

const start = createStarter(PACKED_VIEWS, instantiate)

export const trajectory: Backend = { start, mount: mountTrajectory, painted }
export const waterfall: Backend = { start, mount: mountWaterfall, painted }
