// Bundles the npm package into js/dist, with the WebAssembly inside a module of its own.

import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'

const packed = gzipSync(readFileSync('js/generated/sublane.wasm'), { level: 9 }).toString('base64')

await build({
  entryPoints: ['js/src/index.ts', 'js/src/element.ts', 'js/src/engine.ts'],
  outdir: 'js/dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'neutral',
  target: 'es2022',
  define: { PACKED_WASM: JSON.stringify(packed) },
  logLevel: 'warning',
})
