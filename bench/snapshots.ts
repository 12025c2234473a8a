// What one changed sub-call costs a host that sets its snapshot on each event.

import { readdirSync, readFileSync } from 'node:fs'
import { judged, markdown } from './report.js'
import { bundled, quiet, type Rig } from './rig.js'
import { median } from './samples.js'
import type { HostKind } from './snapshot-probe.js'

const FOLDERS = { library: 'js/dist', 'rust-host': 'bench/rust-host/dist' }

export async function liveSnapshots(rig: Rig): Promise<string> {
  for (const [route, folder] of Object.entries(FOLDERS)) {
    for (const name of readdirSync(folder).filter(name => /\.(js|wasm)$/.test(name)))
      rig.server.files.set(`/${route}/${name}`, readFileSync(`${folder}/${name}`))
  }
  const time = (kind: HostKind, subCalls: number) =>
    rig.inTab(async ({ page }) => {
      await page.addInitScript({ content: bundled('snapshot-probe.ts') })
      await page.goto('/baseline.html')
      await quiet(page)
      return page.evaluate(({ kind, subCalls }) => snapshotProbe(kind, subCalls), { kind, subCalls })
    })
  const small = await time('immutable', 1000)
  const large = await time('immutable', 50_000)
  const mutable = await time('mutable', 50_000)
  const smallRust = await time('rust', 1000)
  const largeRust = await time('rust', 50_000)
  const over = (values: number[], others: number[]) => values.map(value => value / median(others))
  const raw = Object.entries({
    'immutable, 1k': small,
    'immutable, 50k': large,
    'without it, 50k': mutable,
    'Rust, 1k': smallRust,
    'Rust, 50k': largeRust,
  })
  return `${markdown(
    ['One changed sub-call', 'Median', 'Middle half', 'Target', 'Result'],
    [
      ['`immutable`, at 50k, over `JSON.stringify`', ...judged(over(large.changes, large.stringify), 0.15)],
      ['`immutable`, 50k over 1k', ...judged(over(large.changes, small.changes), 3)],
      ['Rust, 50k over 1k', ...judged(over(largeRust.changes, smallRust.changes), 3)],
    ],
  )}\n\nIn milliseconds: ${raw.map(([name, { changes }]) => `${name}: ${median(changes).toFixed(1)}`).join('; ')}; \`JSON.stringify\`, 50k: ${median(large.stringify).toFixed(1)}.`
}
