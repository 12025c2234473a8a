// The command's way to the WebAssembly. The package does not export it.

import { start } from './core.js'

await start()

export { attachmentsOf, Compared, ComparedRun, currentLogs, groupLogs, headOf, homes, mayBeLog, OpenLog, PriceTable, relativesAmong, Sieve, vicinitiesOf } from './core.js'
