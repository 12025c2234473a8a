// Adds the command to js/dist, with the built page that it serves. Usage: bundle-command.ts <page folder>

import { createHash } from 'node:crypto'
import { cpSync, readFileSync } from 'node:fs'
import { build, type Plugin } from 'esbuild'

const { version } = JSON.parse(readFileSync('package.json', 'utf8')) as { version: string }

const engineWasm = readFileSync('js/generated/sublane_engine_bg.wasm')
const engineHash = createHash('sha256').update(engineWasm).digest('hex')

/** The library lies beside the command, so the WebAssembly is not packed again. */
const engineFromLibrary: Plugin = {
  name: 'engine-from-library',
  setup: ({ onResolve }) =>
    onResolve({ filter: /\.\.\/engine\.js$/ }, () => ({ path: '../engine.js', external: true })),
}

await build({
  entryPoints: ['js/src/command/main.ts'],
  outfile: 'js/dist/command/main.js',
  bundle: true,
  plugins: [engineFromLibrary],
  format: 'esm',
  platform: 'node',
  target: 'node20',
  define: { VERSION: JSON.stringify(version), BUILD: JSON.stringify(engineHash) },
  logLevel: 'warning',
})

cpSync(process.argv[2] ?? 'dist', 'js/dist/page', { recursive: true })
