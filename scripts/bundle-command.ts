// Adds the command to js/dist, with its engine and the built page that it serves. Usage: bundle-command.ts <page folder>

import { createHash } from 'node:crypto'
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { build } from 'esbuild'

const { version } = JSON.parse(readFileSync('package.json', 'utf8')) as { version: string }

const engineWasm = readFileSync('js/generated/command/sublane_engine_bg.wasm')
const engineHash = createHash('sha256').update(engineWasm).digest('hex')

await build({
  entryPoints: { main: 'js/src/command/main.ts', worker: 'js/src/command/workers/worker.ts' },
  outdir: 'js/dist/command',
  bundle: true,
  // Node starts a CommonJS program sooner, and then loads each of its own modules only when it is needed.
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  define: { VERSION: JSON.stringify(version), BUILD: JSON.stringify(engineHash) },
  logLevel: 'warning',
})

writeFileSync('js/dist/command/package.json', JSON.stringify({ type: 'commonjs' }))
writeFileSync('js/dist/command/engine.wasm', engineWasm)
cpSync(process.argv[2] ?? 'dist', 'js/dist/page', { recursive: true })
