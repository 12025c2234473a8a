// The other formats, each at two sizes, to show that the time to open one grows in step with it.

import { statSync } from 'node:fs'
import { join } from 'node:path'
import { TURN_WRITERS, writeTurns } from './format-writers.js'
import { checkWholeLogRead, timeLoad } from './loading.js'
import { formatCount, markdownTable } from './markdown.js'
import { BYTES_PER_MEGABYTE, median } from './samples.js'
import type { SampledBuild } from './served-build.js'
import { inTemporaryFolder } from './temporary.js'

const SIZES = [1e4, 1e5]

interface FormatLog {
  format: string
  path: string
  subCalls: number
}

/** Records the times of every build, and returns the first build's median. */
async function timeLoads(builds: SampledBuild[], log: FormatLog, repeats: number): Promise<number> {
  const plan = { shape: 'many-turns', subCalls: log.subCalls } as const
  const name = `both views ready, ${log.format}`
  for (let round = 0; round < repeats; round++) {
    for (const { build, samples } of builds) {
      const record = samples.recorder(plan)
      await build.inSampleTab(async viewer => {
        const { ready } = await timeLoad(viewer, log.path)
        record(name, 'ms', ready)
        await checkWholeLogRead(viewer, log.subCalls)
      })
    }
  }
  return median(builds[0]?.samples.get(plan, name) ?? [])
}

async function formatRows(builds: SampledBuild[], repeats: number, folder: string): Promise<string[][]> {
  const rows: string[][] = []
  for (const [format, writer] of Object.entries(TURN_WRITERS)) {
    const times: number[] = []
    const cells: string[] = []
    for (const subCalls of SIZES) {
      const path = join(folder, `${format}-${subCalls}.json`)
      writeTurns(path, writer, subCalls)
      const time = await timeLoads(builds, { format, path, subCalls }, repeats)
      const megabytes = statSync(path).size / BYTES_PER_MEGABYTE
      times.push(time)
      cells.push(`${Math.round(time)} ms, ${Math.round(megabytes)} MB`)
    }
    const [smallTime = NaN, largeTime = NaN] = times
    rows.push([format, ...cells, (largeTime / smallTime).toFixed(1)])
  }
  return rows
}

/** The table is of the first build. */
export async function otherFormatsTable(builds: SampledBuild[], repeats: number): Promise<string> {
  const rows = await inTemporaryFolder(folder => formatRows(builds, repeats, folder))
  return markdownTable(['Format', ...SIZES.map(formatCount), 'Growth (at most 12)'], rows)
}
