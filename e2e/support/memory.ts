// How much memory the page holds, in bytes.

import type { CDPSession, Page } from 'playwright-core'

/** WebAssembly memory never shrinks, so this is also its peak. */
export function wasmBytes(page: Page): Promise<number> {
  // Starting the module again gives the instance that is running.
  return page.evaluate(
    `import('/sublane-page.js').then(glue => glue.default()).then(wasm => wasm.memory.buffer.byteLength)`,
  )
}

/** The JavaScript heap with the buffers behind it, garbage included. */
export async function scriptBytes(session: CDPSession): Promise<number> {
  const { usedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage')
  return usedSize + backingStorageSize
}
