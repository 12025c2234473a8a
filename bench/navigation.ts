// From navigation to the first rows of a small log, over the same in another build.

import { readFileSync } from 'node:fs'
import { logFile } from './logs.js'
import { judged, markdown } from './report.js'
import { quiet, type Rig } from './rig.js'
import { median } from './samples.js'

const ONE_MEGABYTE = { subCalls: 1350, shape: 'many-turns' } as const

/** The two builds take turns. Nothing is cached. */
export async function navigation(rig: Rig, otherDist: string, repeats: number): Promise<string> {
  const log = readFileSync(await logFile(ONE_MEGABYTE))
  const own = [] as number[]
  const others = [] as number[]
  const time = (rig: Rig) =>
    rig.inTab(async ({ page }) => {
      rig.server.files.set('/first-rows.jsonl', log)
      await quiet(page)
      await page.goto('/?src=/first-rows.jsonl')
      return page.evaluate(() => probe.firstRows())
    })
  await rig.beside(otherDist, async other => {
    while (own.length < repeats) {
      own.push(await time(rig))
      others.push(await time(other))
    }
  })
  const name = `First rows of a 1 MB log: ${Math.round(median(own))} ms, over ${Math.round(median(others))} ms`
  return markdown(
    ['From navigation', 'Median', 'Middle half', 'Target', 'Result'],
    [
      [
        name,
        ...judged(
          own.map(time => time / median(others)),
          1.2,
        ),
      ],
    ],
  )
}
