// The command on many sessions, as CPU time over that of reading the same files and parsing every line.

import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { setTimeout } from 'node:timers/promises'
import { markdownTable, TARGET_COLUMNS, targetCells } from './markdown.js'
import { COMMAND, type FinishedProcess, type ProcessUsage, runMetered, startMetered } from './process.js'
import { BYTES_PER_MEGABYTE, median } from './samples.js'
import { RARE_TEXT, sessionFolder } from './session-logs.js'
import { inTemporaryFolder } from './temporary.js'

const LARGE_COUNT = 10_000
const SMALL_COUNT = 1000
/** After an answer with fewer sessions than this, the next request waits for `POLL_MS`. */
const FULL_ANSWER_SESSIONS = 100
const POLL_MS = 100

const BASELINE_SCRIPT = `import { readdirSync, readFileSync } from 'node:fs'
let bytes = 0
for (const name of readdirSync(process.argv[1], { recursive: true }).filter(name => name.endsWith('.jsonl'))) {
  const content = readFileSync(process.argv[1] + '/' + name)
  for (const line of String(content).split('\\n')) if (line) JSON.parse(line)
  bytes += content.length
}
console.log(bytes)`

/** The command's answer to a request for the rows that have changed. */
interface TableChanges {
  after: number
  sessions: { id: string; overview?: object }[]
  progress: { unread: number }
}

interface TableUsage extends ProcessUsage {
  /** The share of the time that passed before the first rows. */
  firstRowsShare: number
}

/** One run of each thing that is timed. */
interface Round {
  baseline: FinishedProcess
  smallTable: TableUsage
  largeTable: TableUsage
  cachedTable: TableUsage
  profile: FinishedProcess
  cachedProfile: FinishedProcess
  list: FinishedProcess
  search: FinishedProcess
}

const cpuRatio = (usage: ProcessUsage, reference: ProcessUsage) => usage.cpuSeconds / reference.cpuSeconds

const TARGETS: { name: string; value(round: Round): number; limit: number }[] = [
  { name: 'The whole table, with no cache', value: round => cpuRatio(round.largeTable, round.baseline), limit: 2 },
  { name: 'Its first rows, as a share of its time', value: round => round.largeTable.firstRowsShare, limit: 0.1 },
  { name: 'The `--json` list, with no cache', value: round => cpuRatio(round.list, round.baseline), limit: 2 },
  { name: 'The table again, with the cache', value: round => cpuRatio(round.cachedTable, round.baseline), limit: 0.3 },
  {
    name: 'Their profile over their table, with no cache',
    value: round => cpuRatio(round.profile, round.largeTable),
    limit: 1.3,
  },
  { name: 'The same, with the cache', value: round => cpuRatio(round.cachedProfile, round.cachedTable), limit: 1.3 },
  {
    name: 'A search that one session in a hundred matches, with no cache',
    value: round => cpuRatio(round.search, round.baseline),
    limit: 1,
  },
  {
    name: 'The table, over that of 1,000 sessions: time',
    value: round => cpuRatio(round.largeTable, round.smallTable),
    limit: 12,
  },
  {
    name: 'The same: peak memory',
    value: round => round.largeTable.peakMegabytes / round.smallTable.peakMegabytes,
    limit: 2,
  },
]

/** The address that the command says it serves at. Empty if it ends without one. */
async function readAddress(stdout: Readable): Promise<string> {
  for await (const line of createInterface(stdout)) {
    const address = /is at (\S+)/.exec(line)?.[1]
    if (address) return address
  }
  return ''
}

/** Asks for the table as the page does, until it is whole. */
async function pollTable(address: string): Promise<{ rowCount: number; firstRowsAt: number }> {
  const ids = new Set<string>()
  let firstRowsAt = NaN
  let after = 0
  while (true) {
    const response = await fetch(`${address}sessions?after=${after}`)
    const changes = (await response.json()) as TableChanges
    for (const { id, overview } of changes.sessions) {
      if (overview) ids.add(id)
    }
    if (Number.isNaN(firstRowsAt) && ids.size > 0) firstRowsAt = performance.now()
    if (changes.progress.unread === 0) return { rowCount: ids.size, firstRowsAt }
    if (changes.sessions.length < FULL_ANSWER_SESSIONS) await setTimeout(POLL_MS)
    after = changes.after
  }
}

async function measureTable(sessionCount: number, home: string): Promise<TableUsage> {
  const folder = sessionFolder(sessionCount)
  const start = performance.now()
  const command = startMetered([COMMAND, '--no-open', folder], home)
  const address = await readAddress(command.stdout)
  const { rowCount, firstRowsAt } = await pollTable(address)
  const wholeTime = performance.now() - start
  command.child.kill()
  if (rowCount !== sessionCount) throw new Error(`The table has ${rowCount} of ${sessionCount} sessions.`)
  const usage = await command.usage
  return { ...usage, firstRowsShare: (firstRowsAt - start) / wholeTime }
}

async function measureProfile(folder: string, home: string): Promise<FinishedProcess> {
  const profile = await runMetered([COMMAND, '--profile', 'time', folder], home)
  if (!profile.output.includes('10,000 sessions')) throw new Error('The profile lacks a session.')
  return profile
}

function checkSearch(output: string): void {
  const hits = JSON.parse(output) as { path: string }[]
  const paths = new Set(hits.map(hit => hit.path))
  if (paths.size !== LARGE_COUNT / 100) throw new Error('The search missed a session.')
}

async function measureRound(folder: string, home: string): Promise<Round> {
  const baseline = await runMetered(['--input-type=module', '--eval', BASELINE_SCRIPT, folder], home)
  const smallTable = await measureTable(SMALL_COUNT, home)
  const largeTable = await measureTable(LARGE_COUNT, home)
  const cachedTable = await measureTable(LARGE_COUNT, home)
  const list = await runMetered([COMMAND, '--json', '--no-cache', folder], home)
  const search = await runMetered([COMMAND, '--json', '--no-cache', '--search', RARE_TEXT, folder], home)
  checkSearch(search.output)
  // The table's cache is of no use to the first profile, which needs one of its own.
  const profiles = await inTemporaryFolder(async profileHome => ({
    profile: await measureProfile(folder, profileHome),
    cachedProfile: await measureProfile(folder, profileHome),
  }))
  return { baseline, smallTable, largeTable, cachedTable, ...profiles, list, search }
}

export async function manySessionsTable(repeats: number): Promise<string> {
  const folder = sessionFolder(LARGE_COUNT)
  const rounds: Round[] = []
  while (rounds.length < repeats) {
    rounds.push(await inTemporaryFolder(home => measureRound(folder, home)))
  }
  const baselineSeconds = median(rounds.map(round => round.baseline.cpuSeconds)).toFixed(1)
  const totalBytes = Number(rounds[0]?.baseline.output)
  const megabytes = Math.round(totalBytes / BYTES_PER_MEGABYTE)
  const rows = TARGETS.map(({ name, value, limit }) => [name, ...targetCells(rounds.map(value), limit)])
  const table = markdownTable(['10,000 sessions', ...TARGET_COLUMNS], rows)
  return `The sessions are ${megabytes} MB, and the baseline takes ${baselineSeconds} s of CPU.\n\n${table}`
}
