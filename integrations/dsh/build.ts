// Bundles both halves of the plugin into dist/. The npm package must be built first.

import { copyFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

const folder = fileURLToPath(new URL('.', import.meta.url))
const common = { absWorkingDir: folder, bundle: true, target: 'es2022', logLevel: 'warning' } as const

rmSync(join(folder, 'dist'), { recursive: true, force: true })
await build({
  ...common,
  entryPoints: ['src/node/index.ts'],
  outfile: 'dist/index.js',
  format: 'esm',
  platform: 'node',
})
// dsh loads a client plugin as a classic script that hands it a CommonJS-style factory, and lends it React.
await build({
  ...common,
  entryPoints: ['src/client/index.ts'],
  outfile: 'dist/client.js',
  format: 'cjs',
  platform: 'browser',
  alias: { 'sublane/element': '../../js/dist/element.js' },
  banner: {
    js: 'window.__ModuleLoader__.load({ id: "sublane-dsh", factory(require) { "use strict"; const module = {};',
  },
  footer: { js: 'return module.exports; } });' },
  external: ['react'],
})
copyFileSync(join(folder, '../../LICENSE'), join(folder, 'dist/LICENSE'))
