// The peak memory of writing out a million sub-calls, over the log's size.

import { once } from 'node:events'
import { statSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { scriptBytes, wasmBytes } from '../e2e/support/memory.js'
import { timeLoad } from './loading.js'
import { logFile } from './logs.js'
import { markdownTable, TARGET_COLUMNS, targetCells } from './markdown.js'
import { COMMAND, startMetered } from './process.js'
import { BYTES_PER_MEGABYTE } from './samples.js'
import type { ServedBuild } from './served-build.js'
import { inTemporaryFolder } from './temporary.js'

const PLAN = { subCalls: 1e6, shape: 'many-turns' } as const
const OUTPUT_OPTIONS = [
  ['--json'],
  ['--export', 'chrome'],
  ['--export', 'svg'],
  ['--export', 'snapshot'],
  ['--export', 'html'],
]
const RATIO_LIMIT = 2.5
const MEMORY_POLL_MS = 200

interface OutputSizes {
  peakBytes: number
  writtenBytes: number
}

async function exportFromCommand(options: string[], log: string, home: string): Promise<OutputSizes> {
  const { stdout, usage } = startMetered([COMMAND, ...options, log], home)
  let writtenBytes = 0
  stdout.on('data', (piece: Buffer) => {
    writtenBytes += piece.length
  })
  await once(stdout, 'end')
  const { peakMegabytes } = await usage
  return { peakBytes: peakMegabytes * BYTES_PER_MEGABYTE, writtenBytes }
}

function exportFromPage(build: ServedBuild, log: string): Promise<OutputSizes> {
  return build.inSampleTab(async viewer => {
    const session = await viewer.page.context().newCDPSession(viewer.page)
    await timeLoad(viewer, log)
    await viewer.button('Export').click()
    const savedPath = viewer.page.waitForEvent('download').then(download => download.path())
    await viewer.button('Chrome trace events').click()
    let peakScriptBytes = 0
    while (true) {
      const path = await Promise.race([savedPath, setTimeout(MEMORY_POLL_MS, undefined)])
      if (path) {
        const wasm = await wasmBytes(viewer.page)
        return { peakBytes: peakScriptBytes + wasm, writtenBytes: statSync(path).size }
      }
      peakScriptBytes = Math.max(peakScriptBytes, await scriptBytes(session))
    }
  })
}

function outputRow(name: string, { peakBytes, writtenBytes }: OutputSizes, logBytes: number): string[] {
  const megabytes = Math.round(writtenBytes / BYTES_PER_MEGABYTE)
  return [`${name}, ${megabytes} MB`, ...targetCells([peakBytes / logBytes], RATIO_LIMIT)]
}

export async function largeOutputsTable(build: ServedBuild): Promise<string> {
  const log = await logFile(PLAN)
  const logBytes = statSync(log).size
  const rows: string[][] = []
  for (const options of OUTPUT_OPTIONS) {
    const sizes = await inTemporaryFolder(home => exportFromCommand(options, log, home))
    rows.push(outputRow(`\`${options.join(' ')}\``, sizes, logBytes))
  }
  const pageSizes = await exportFromPage(build, log)
  rows.push(outputRow('Chrome trace events from the page', pageSizes, logBytes))
  return markdownTable(["Peak memory at 1M, over the log's size", ...TARGET_COLUMNS], rows)
}
