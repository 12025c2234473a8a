// The peak memory of writing out a million sub-calls, over the log's size.

import { once } from 'node:events'
import { mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Readable } from 'node:stream'
import { setTimeout } from 'node:timers/promises'
import { scriptBytes, wasmBytes } from '../e2e/support/memory.js'
import { logFile } from './logs.js'
import { COMMAND, startMetered } from './process.js'
import { judged, markdown } from './report.js'
import { load, type Rig } from './rig.js'

const PLAN = { subCalls: 1e6, shape: 'many-turns' } as const
const OUTPUTS = [['--json'], ...['chrome', 'svg', 'snapshot', 'html'].map(kind => ['--export', kind])]

async function inCommand(options: string[], log: string): Promise<[peak: number, written: number]> {
  const home = mkdtempSync(join(tmpdir(), 'sublane-bench-'))
  const { child, usage } = startMetered([COMMAND, ...options, log], home)
  let written = 0
  await once(
    (child.stdout as Readable).on('data', (piece: Buffer) => (written += piece.length)),
    'end',
  )
  rmSync(home, { recursive: true })
  return [(await usage).megabytes * 1e6, written]
}

const inPage = (rig: Rig, log: string): Promise<[peak: number, written: number]> =>
  rig.onPage(async viewer => {
    const session = await viewer.page.context().newCDPSession(viewer.page)
    await load(viewer, log)
    await viewer.button('Export').click()
    const saved = viewer.page.waitForEvent('download').then(download => download.path())
    await viewer.button('Chrome trace events').click()
    let script = 0
    let path = ''
    while (!(path = await Promise.race([saved, setTimeout(200, '')])))
      script = Math.max(script, await scriptBytes(session))
    return [script + (await wasmBytes(viewer.page)), statSync(path).size]
  })

export async function largeOutputs(rig: Rig): Promise<string> {
  const log = await logFile(PLAN)
  const rows = [] as string[][]
  const add = (name: string, [peak, written]: [number, number]) =>
    rows.push([`${name}, ${Math.round(written / 1e6)} MB`, ...judged([peak / statSync(log).size], 2.5)])
  for (const options of OUTPUTS) add(`\`${options.join(' ')}\``, await inCommand(options, log))
  add('Chrome trace events from the page', await inPage(rig, log))
  return markdown(["Peak memory at 1M, over the log's size", 'Median', 'Middle half', 'Target', 'Result'], rows)
}
