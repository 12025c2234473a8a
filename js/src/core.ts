// The WebAssembly travels inside this module, so loading it needs no fetch, file system or bundler plugin.

import instantiate from '../generated/sublane.js'

/** Gzip in base64, filled in by scripts/bundle.ts. */
declare const PACKED_WASM: string

function unpack(): Promise<ArrayBuffer> {
  // `Uint8Array.from` would take ten times as long.
  const [text, gzip] = [atob(PACKED_WASM), new Uint8Array(Math.ceil(PACKED_WASM.length * 0.75))]
  for (let place = 0; place < text.length; place++) gzip[place] = text.charCodeAt(place)
  return new Response(
    new Blob([gzip.subarray(0, text.length)]).stream().pipeThrough(new DecompressionStream('gzip')),
  ).arrayBuffer()
}

/** Browsers word a content policy's refusal differently, and some advise the much wider 'unsafe-eval'. */
function explain(cause: unknown): never {
  const reason = cause instanceof Error ? cause.message : String(cause)
  const advice = /Content.Security.Policy|CSP|unsafe-eval/i.test(reason)
    ? "The page's Content-Security-Policy must allow 'wasm-unsafe-eval' in script-src."
    : reason
  throw new Error(`Sublane's WebAssembly could not start. ${advice}`, { cause })
}

let started: Promise<unknown> | undefined

/** Starts the WebAssembly, once. Its exports work after this resolves. */
export async function start(): Promise<void> {
  await (started ??= unpack().then(bytes => instantiate({ module_or_path: bytes }).catch(explain)))
}

export * from '../generated/sublane.js'
