// Each WebAssembly module travels inside a script, so loading it needs no fetch, file system or bundler plugin.

/** The function that wasm-bindgen writes to start a module. */
type Instantiate = (options: { module_or_path: ArrayBuffer }) => Promise<unknown>

/** Returns a function that starts the module, once. `packed` is gzip in base64. */
export function createStarter(packed: string, instantiate: Instantiate): () => Promise<void> {
  let started: Promise<void> | undefined
  return () => {
    started ??= start(packed, instantiate)
    return started
  }
}

async function start(packed: string, instantiate: Instantiate): Promise<void> {
  const bytes = await unpack(packed)
  try {
    await instantiate({ module_or_path: bytes })
  } catch (cause) {
    throw new Error(`Sublane's WebAssembly could not start. ${adviceFor(cause)}`, { cause })
  }
}

function unpack(packed: string): Promise<ArrayBuffer> {
  const text = atob(packed)
  // `Uint8Array.from` would take ten times as long.
  const gzip = new Uint8Array(text.length)
  for (let index = 0; index < text.length; index++) {
    gzip[index] = text.charCodeAt(index)
  }
  const unpacked = new Blob([gzip]).stream().pipeThrough(new DecompressionStream('gzip'))
  return new Response(unpacked).arrayBuffer()
}

/** Browsers word a content policy's refusal differently, and some advise the much wider 'unsafe-eval'. */
function adviceFor(cause: unknown): string {
  const reason = cause instanceof Error ? cause.message : String(cause)
  const isContentPolicy = /Content.Security.Policy|CSP|unsafe-eval/i.test(reason)
  if (isContentPolicy) return "The page's Content-Security-Policy must allow 'wasm-unsafe-eval' in script-src."
  return reason
}
