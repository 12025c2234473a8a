import { type Input, toBytes } from './input.js'
import type { Report } from './report.js'

export type { Input } from './input.js'
export type { CallRow, Lane, Report, Row, Summary, Tally, Timing, Warning } from './report.js'
export type { Snapshot } from './snapshot.js'

/**
 * Reads a log, an archive or a snapshot, and reports its rows, lanes, summary and warnings. It needs no DOM.
 *
 * Rejects with an `Error` that names the cause if nothing can be read or the input is over a limit.
 */
export async function analyze(input: Input): Promise<Report> {
  const bytes = await toBytes(input)
  const core = await import('./core.js')
  await core.start()
  return JSON.parse(core.analyze(bytes)) as Report
}
