// The time from navigation to the first rows of a small log, over the same time in another build.

import { readFileSync } from 'node:fs'
import { logFile } from './logs.js'
import { markdownTable, TARGET_COLUMNS, targetCells } from './markdown.js'
import { median, ratiosToMedian } from './samples.js'
import { type ServedBuild, waitForIdleBrowser } from './served-build.js'

const ONE_MEGABYTE_PLAN = { subCalls: 1350, shape: 'many-turns' } as const
const RATIO_LIMIT = 1.2

function timeFirstRows(build: ServedBuild, log: Buffer): Promise<number> {
  return build.inTab(async ({ page }) => {
    build.server.files.set('/first-rows.jsonl', log)
    await waitForIdleBrowser(page)
    await page.goto('/?src=/first-rows.jsonl')
    return page.evaluate(() => probe.firstRows())
  })
}

/** The two builds take turns. Nothing is cached. */
export async function navigationTable(build: ServedBuild, otherDist: string, repeats: number): Promise<string> {
  const log = readFileSync(await logFile(ONE_MEGABYTE_PLAN))
  const ownTimes: number[] = []
  const otherTimes: number[] = []
  await build.withOther(otherDist, async other => {
    for (let round = 0; round < repeats; round++) {
      ownTimes.push(await timeFirstRows(build, log))
      otherTimes.push(await timeFirstRows(other, log))
    }
  })
  const name = `First rows of a 1 MB log: ${Math.round(median(ownTimes))} ms, over ${Math.round(median(otherTimes))} ms`
  const row = [name, ...targetCells(ratiosToMedian(ownTimes, otherTimes), RATIO_LIMIT)]
  return markdownTable(['From navigation', ...TARGET_COLUMNS], [row])
}
