// Loads and starts the elements' WebAssembly, which all the elements in a page share.

export type ElementsWasm = typeof import('./elements-wasm.js')

let started: ElementsWasm | undefined

/** Undefined until `startWasm` has succeeded. */
export function startedWasm(): ElementsWasm | undefined {
  return started
}

export async function startWasm(): Promise<void> {
  const wasm = await import('./elements-wasm.js')
  await wasm.start()
  started = wasm
}
