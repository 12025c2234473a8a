// The engine, already started, for the command. The package does not export it.

import { start } from './engine-wasm.js'

await start()

export * from './engine-wasm.js'
