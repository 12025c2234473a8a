// The command's wall time and memory: a listing over ccusage's, and a summary over Node's own start.

import { execFileSync } from 'node:child_process'
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type GeneratedHistory, largeFiles, SHARED_FOLDER, smallFiles } from './histories.js'
import { formatFigure, markdownTable, TARGET_COLUMNS, targetCells } from './markdown.js'
import { COMMAND, environmentWithHome } from './process.js'
import { median } from './samples.js'

const CCUSAGE = join(process.env.SUBLANE_CACHE ?? '', 'ccusage', 'ccusage')
const ONE_LOG = join(SHARED_FOLDER, 'corpus/claude-code/long.jsonl')
/** A start is so short that it takes many to see through the noise. */
const STARTS_PER_REPEAT = 6

interface TimedRun {
  milliseconds: number
  peakKilobytes: number
  output: string
}

interface ListingRound {
  rival: TimedRun
  first: TimedRun
  cached: TimedRun
}

/** GNU time gives the peak memory of any program. */
function timed(words: string[], home: string, variables: Record<string, string> = {}): TimedRun {
  const memoryPath = join(home, 'peak-memory')
  const env = { ...environmentWithHome(home), ...variables }
  const start = performance.now()
  const output = execFileSync('time', ['--format=%M', `--output=${memoryPath}`, ...words], { env, maxBuffer: Infinity })
  const milliseconds = performance.now() - start
  return { milliseconds, peakKilobytes: Number(readFileSync(memoryPath, 'utf8')), output: String(output) }
}

/** A new home has no cache. */
function inNewHome<Value>(use: (home: string) => Value): Value {
  const home = mkdtempSync(join(tmpdir(), 'sublane-bench-'))
  try {
    return use(home)
  } finally {
    rmSync(home, { recursive: true })
  }
}

/** The two must have done the same work. */
function checkListings({ rival, first, cached }: ListingRound, sessionCount: number): void {
  const sessions = JSON.parse(first.output) as { summary: { family: { tokens: { output: number } } } }[]
  const outputTokens = sessions.reduce((sum, { summary }) => sum + summary.family.tokens.output, 0)
  const { totals } = JSON.parse(rival.output) as { totals: { outputTokens: number } }
  if (sessions.length !== sessionCount) throw new Error(`The list has ${sessions.length} of ${sessionCount} sessions.`)
  if (cached.output !== first.output) throw new Error('The list from the cache is another.')
  if (outputTokens !== totals.outputTokens) {
    throw new Error(`The list has ${outputTokens} output tokens, and ccusage has ${totals.outputTokens}.`)
  }
}

function listingRound({ folder, sessionCount }: GeneratedHistory): ListingRound {
  const variables = { CLAUDE_CONFIG_DIR: folder }
  const round = inNewHome(home => ({
    rival: timed([CCUSAGE, 'claude', 'session', '--json', '--offline'], home, variables),
    first: timed([process.execPath, COMMAND, '--json'], home, variables),
    cached: timed([process.execPath, COMMAND, '--json'], home, variables),
  }))
  checkListings(round, sessionCount)
  return round
}

/** `reference` is the run that `own` is set against. */
function row(name: string, pairs: [own: number, reference: number][], limit: number): string[] {
  const ratios = pairs.map(([own, reference]) => own / reference)
  const references = pairs.map(([, reference]) => reference)
  return [name, formatFigure(median(references)), ...targetCells(ratios, limit)]
}

function listingRows(name: string, history: GeneratedHistory, limit: number, repeats: number): string[][] {
  const rounds = Array.from({ length: repeats }, () => listingRound(history))
  const megabytes = (run: TimedRun) => run.peakKilobytes / 1024
  return [
    row(
      `${name}: ms, over ccusage's`,
      rounds.map(({ first, rival }) => [first.milliseconds, rival.milliseconds]),
      limit,
    ),
    row(
      'The same, from the cache',
      rounds.map(({ cached, rival }) => [cached.milliseconds, rival.milliseconds]),
      0.25,
    ),
    row(
      'Peak MiB, with no cache',
      rounds.map(({ first, rival }) => [megabytes(first), megabytes(rival)]),
      2,
    ),
  ]
}

function summaryPair(home: string): [number, number] {
  const summary = timed([process.execPath, COMMAND, '--summary', ONE_LOG], home)
  const nothing = timed([process.execPath, '-e', '0'], home)
  return [summary.milliseconds, nothing.milliseconds]
}

export function rivalTable(repeats: number): string {
  if (!existsSync(SHARED_FOLDER)) return `The comparison with ccusage was skipped: ${SHARED_FOLDER} is not there.`
  const summaries = Array.from({ length: repeats * STARTS_PER_REPEAT }, () => inNewHome(summaryPair))
  const rows = [
    ...listingRows('Listing large files', largeFiles(), 0.8, repeats),
    ...listingRows('Listing small files', smallFiles(), 1, repeats),
    row('A summary: ms, over `node -e 0`', summaries, 2.5),
  ]
  return markdownTable(['The command', 'Reference', ...TARGET_COLUMNS], rows)
}
