// The command's way to the WebAssembly. The package does not export it.

import { start } from './core.js'

await start()

export * from './core.js'
