// Bundles the npm package into js/dist, with each WebAssembly module inside a script of its own.

import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'

/** A module as a string literal: gzip in base64. */
function packed(name: string): string {
  const gzip = gzipSync(readFileSync(`js/generated/${name}_bg.wasm`), { level: 9 })
  return JSON.stringify(gzip.toString('base64'))
}

await build({
  entryPoints: ['js/src/index.ts', 'js/src/element.ts', 'js/src/views.ts'],
  outdir: 'js/dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'neutral',
  target: 'es2022',
  define: {
    PACKED_ENGINE: packed('sublane_engine'),
    PACKED_VIEWER: packed('sublane_viewer'),
    PACKED_VIEWS: packed('sublane_views'),
  },
  logLevel: 'warning',
})
