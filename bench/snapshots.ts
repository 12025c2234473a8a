// What one changed sub-call costs a host that sets its snapshot on each event.

import { readdirSync, readFileSync } from 'node:fs'
import type { Server } from '../e2e/support/server.js'
import { markdownTable, TARGET_COLUMNS, targetCells } from './markdown.js'
import { median, ratiosToMedian } from './samples.js'
import { bundleScript, type ServedBuild, waitForIdleBrowser } from './served-build.js'
import type { HostKind, SnapshotTimes } from './snapshot-probe.js'

function serveModules(server: Server, route: string, folder: string): void {
  const names = readdirSync(folder).filter(name => /\.(js|wasm)$/.test(name))
  for (const name of names) {
    server.files.set(`${route}/${name}`, readFileSync(`${folder}/${name}`))
  }
}

function timeHost(build: ServedBuild, kind: HostKind, subCalls: number): Promise<SnapshotTimes> {
  return build.inTab(async ({ page }) => {
    await page.addInitScript({ content: bundleScript('snapshot-probe.ts') })
    await page.goto('/baseline.html')
    await waitForIdleBrowser(page)
    return page.evaluate(({ kind, subCalls }) => snapshotProbe(kind, subCalls), { kind, subCalls })
  })
}

function ratioRow(name: string, times: number[], reference: number[], limit: number): string[] {
  return [name, ...targetCells(ratiosToMedian(times, reference), limit)]
}

const formatMedian = (name: string, times: number[]) => `${name}: ${median(times).toFixed(1)}`

export async function liveSnapshotsTable(build: ServedBuild): Promise<string> {
  serveModules(build.server, '/library', 'js/dist')
  serveModules(build.server, '/rust-host', 'bench/rust-host/dist')
  const small = await timeHost(build, 'immutable', 1000)
  const large = await timeHost(build, 'immutable', 50_000)
  const mutable = await timeHost(build, 'mutable', 50_000)
  const smallRust = await timeHost(build, 'rust', 1000)
  const largeRust = await timeHost(build, 'rust', 50_000)
  const rows = [
    ratioRow('`immutable`, at 50k, over `JSON.stringify`', large.changes, large.stringify, 0.15),
    ratioRow('`immutable`, 50k over 1k', large.changes, small.changes, 3),
    ratioRow('Rust, 50k over 1k', largeRust.changes, smallRust.changes, 3),
  ]
  const medians = [
    formatMedian('immutable, 1k', small.changes),
    formatMedian('immutable, 50k', large.changes),
    formatMedian('without it, 50k', mutable.changes),
    formatMedian('Rust, 1k', smallRust.changes),
    formatMedian('Rust, 50k', largeRust.changes),
    formatMedian('`JSON.stringify`, 50k', large.stringify),
  ]
  const table = markdownTable(['One changed sub-call', ...TARGET_COLUMNS], rows)
  return `${table}\n\nIn milliseconds: ${medians.join('; ')}.`
}
