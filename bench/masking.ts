// What masking adds to the time of an export, and how it grows with the log.

import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { logFile } from './logs.js'
import { LogWriter } from './log-writer.js'
import { markdownTable, TARGET_COLUMNS, targetCells } from './markdown.js'
import { COMMAND, runMetered } from './process.js'
import { inTemporaryFolder } from './temporary.js'

const SLOWDOWN_LIMIT = 2
/** Ten times the text, with room for noise. */
const GROWTH_LIMIT = 12
const RESULT_BYTES = 20_000
const CALLS = 2000
/** Code that is full of the words which masking looks for. */
const SOURCE_FILE = new URL('../crates/core/src/secrets/assignments.rs', import.meta.url)
/** The starts of secrets of every rule, none of which is completed. */
const NEAR_MISSES = "sk-ghp_eyJ token=( password: a://b:c curl -u mysql -p'$A Bearer -----BEGIN PRIVATE KEY----- "

interface TimedExport {
  log: string
  options: string[]
}

function writeLog(path: string, results: string[]): string {
  const log = new LogWriter().startTurn('Read')
  for (const [index, result] of results.entries()) {
    const call = { id: `call-${index}`, name: 'read', arguments: { path: `file-${index}` } }
    log.startStep().reply('', [call]).wait(10).result(call, result).endStep()
  }
  writeFileSync(path, log.endTurn().take())
  return path
}

async function cpuSeconds({ log, options }: TimedExport, home: string): Promise<number> {
  const finished = await runMetered([COMMAND, log, ...options, '--output', join(home, 'export')], home)
  return finished.cpuSeconds
}

async function ratios(measured: TimedExport, reference: TimedExport, home: string, repeats: number): Promise<number[]> {
  const values: number[] = []
  for (let round = 0; round < repeats; round++) {
    const measuredSeconds = await cpuSeconds(measured, home)
    values.push(measuredSeconds / (await cpuSeconds(reference, home)))
  }
  return values
}

async function maskingRows(home: string, repeats: number): Promise<string[][]> {
  const code = readFileSync(SOURCE_FILE, 'utf8')
  const logs = {
    '100k sub-calls': await logFile({ subCalls: 1e5, shape: 'many-turns' }),
    '40 MB of code': writeLog(join(home, 'code.jsonl'), Array(CALLS).fill(''.padEnd(RESULT_BYTES, code))),
  }
  const rows: string[][] = []
  for (const [name, log] of Object.entries(logs)) {
    for (const kind of ['snapshot', 'chrome']) {
      const options = ['--export', kind]
      const values = await ratios({ log, options }, { log, options: [...options, '--keep-secrets'] }, home, repeats)
      rows.push([`\`${kind}\` of ${name}, over \`--keep-secrets\``, ...targetCells(values, SLOWDOWN_LIMIT)])
    }
  }
  const exportOfNearMisses = (bytes: number) => {
    const log = writeLog(join(home, `${bytes}.jsonl`), [''.padEnd(bytes, NEAR_MISSES)])
    return { log, options: ['--export', 'snapshot'] }
  }
  const growth = await ratios(exportOfNearMisses(2e7), exportOfNearMisses(2e6), home, repeats)
  rows.push(['One result of near misses, 20 MB over 2 MB', ...targetCells(growth, GROWTH_LIMIT)])
  return rows
}

export async function maskingTable(repeats: number): Promise<string> {
  const rows = await inTemporaryFolder(home => maskingRows(home, repeats))
  return markdownTable(["Masking: the command's CPU time", ...TARGET_COLUMNS], rows)
}
