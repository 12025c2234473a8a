// Opens a log in the page, timed by the probe, and checks that it was read.

import type { Viewer } from '../e2e/support/viewer.js'
import type { LoadTimes } from './probe.js'

/** Opens a file, and leaves the Waterfall on show. */
export async function timeLoad({ page }: Viewer, file: string): Promise<LoadTimes> {
  await page.evaluate(() => probe.expectLoad())
  await page.setInputFiles('input[type=file]', file)
  return page.evaluate(() => probe.loadTimes())
}

/** A time counts only if the whole log was read, with no warning. */
export async function checkWholeLogRead(viewer: Viewer, subCalls: number): Promise<void> {
  const counts = await viewer.counts()
  const warnings = await viewer.warnings.allTextContents()
  if (counts.subCalls !== subCalls || warnings.length > 0) {
    throw new Error(`The page shows ${counts.subCalls} of ${subCalls} sub-calls. ${warnings.join(' ')}`)
  }
}
