// The command's wall time and memory: a listing over ccusage's, and a summary over Node's own start.

import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type GeneratedHistory, largeFiles, SHARED_FOLDER, smallFiles } from './histories.js'
import { formatFigure, markdownTable, TARGET_COLUMNS, targetCells } from './markdown.js'
import { COMMAND, environmentWithHome } from './process.js'
import { median } from './samples.js'
import { inTemporaryFolder } from './temporary.js'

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

async function listingRound({ folder, sessionCount }: GeneratedHistory): Promise<ListingRound> {
  const variables = { CLAUDE_CONFIG_DIR: folder }
  const round = await inTemporaryFolder(home => ({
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

async function listingRows(
  name: string,
  history: GeneratedHistory,
  limit: number,
  repeats: number,
): Promise<string[][]> {
  const rounds: ListingRound[] = []
  while (rounds.length < repeats) {
    rounds.push(await listingRound(history))
  }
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

export async function rivalTable(repeats: number): Promise<string> {
  if (!existsSync(SHARED_FOLDER)) return `The comparison with ccusage was skipped: ${SHARED_FOLDER} is not there.`
  const summaries: [number, number][] = []
  while (summaries.length < repeats * STARTS_PER_REPEAT) {
    summaries.push(await inTemporaryFolder(summaryPair))
  }
  const rows = [
    ...(await listingRows('Listing large files', largeFiles(), 0.8, repeats)),
    ...(await listingRows('Listing small files', smallFiles(), 1, repeats)),
    row('A summary: ms, over `node -e 0`', summaries, 2.5),
  ]
  return markdownTable(['The command', 'Reference', ...TARGET_COLUMNS], rows)
}
