// The WebAssembly travels inside this module, so loading it needs no fetch, file system or bundler plugin.

import instantiate from '../generated/sublane.js'

/** Gzip in base64, filled in by scripts/bundle.ts. */
declare const PACKED_WASM: string

function unpack(): Promise<ArrayBuffer> {
  const gzip = Uint8Array.from(atob(PACKED_WASM), character => character.charCodeAt(0))
  return new Response(new Blob([gzip]).stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer()
}

let started: Promise<unknown> | undefined

/** Starts the WebAssembly, once. Its exports work after this resolves. */
export async function start(): Promise<void> {
  await (started ??= unpack().then(bytes => instantiate({ module_or_path: bytes })))
}

export { analyze } from '../generated/sublane.js'
