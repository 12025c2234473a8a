// The command on many sessions, as CPU time over that of reading the same files and parsing every line.

import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { setTimeout } from 'node:timers/promises'
import { COMMAND, metered, startMetered, type Usage } from './process.js'
import { judged, markdown } from './report.js'
import { median } from './samples.js'
import { RARE_TEXT, sessionFolder } from './session-logs.js'

const MANY = 10_000
const FEWER = 1000

const BASELINE = `import { readdirSync, readFileSync } from 'node:fs'
let bytes = 0
for (const name of readdirSync(process.argv[1], { recursive: true }).filter(name => name.endsWith('.jsonl'))) {
  const content = readFileSync(process.argv[1] + '/' + name)
  for (const line of String(content).split('\\n')) if (line) JSON.parse(line)
  bytes += content.length
}
console.log(bytes)`

interface Changes {
  after: number
  sessions: { id: string; overview?: object }[]
  progress: { unread: number }
}

/** Asks for the table as the page does, until it is whole. `firstShare` is how much of the time passed before its first rows. */
async function table(count: number, home: string, options: string[]): Promise<Usage & { firstShare: number }> {
  const folder = sessionFolder(count)
  const rows = new Set<string>()
  const [began, { child, usage }] = [performance.now(), startMetered([COMMAND, '--no-open', ...options, folder], home)]
  let root = ''
  let first = NaN
  let after = 0
  for await (const line of createInterface(child.stdout as Readable))
    if ((root = /is at (\S+)/.exec(line)?.[1] ?? '')) break
  for (;;) {
    const changes = (await (await fetch(`${root}sessions?after=${after}`)).json()) as Changes
    for (const { id, overview } of changes.sessions) if (overview) rows.add(id)
    if (Number.isNaN(first) && rows.size > 0) first = performance.now() - began
    if (changes.progress.unread === 0) break
    if (changes.sessions.length < 100) await setTimeout(100)
    after = changes.after
  }
  const whole = performance.now() - began
  child.kill()
  if (rows.size !== count) throw new Error(`The table has ${rows.size} of ${count} sessions.`)
  return { ...(await usage), firstShare: first / whole }
}

export async function manySessions(repeats: number): Promise<string> {
  const [folder, rows] = [sessionFolder(MANY), new Map<string, [values: number[], most: number]>()]
  const note = (name: string, value: number, most: number) =>
    rows.set(name, [[...(rows.get(name)?.[0] ?? []), value], most])
  const baselines: (Usage & { output: string })[] = []
  for (let round = 0; round < repeats; round++) {
    const home = mkdtempSync(join(tmpdir(), 'sublane-bench-'))
    try {
      const baseline = await metered(['--input-type=module', '--eval', BASELINE, folder], home)
      const fewer = await table(FEWER, home, [])
      const many = await table(MANY, home, [])
      const cached = await table(MANY, home, [])
      const list = await metered([COMMAND, '--json', '--no-cache', folder], home)
      const found = await metered([COMMAND, '--json', '--no-cache', '--search', RARE_TEXT, folder], home)
      if (new Set((JSON.parse(found.output) as { path: string }[]).map(hit => hit.path)).size !== MANY / 100)
        throw new Error('The search missed a session.')
      baselines.push(baseline)
      note('The whole table, with no cache', many.seconds / baseline.seconds, 2)
      note('Its first rows, as a share of its time', many.firstShare, 0.1)
      note('The `--json` list, with no cache', list.seconds / baseline.seconds, 2)
      note('The table again, with the cache', cached.seconds / baseline.seconds, 0.3)
      note('A search that one session in a hundred matches, with no cache', found.seconds / baseline.seconds, 1)
      note('The table, over that of 1,000 sessions: time', many.seconds / fewer.seconds, 12)
      note('The same: peak memory', many.megabytes / fewer.megabytes, 2)
    } finally {
      rmSync(home, { recursive: true })
    }
  }
  const [seconds, megabytes] = [
    median(baselines.map(({ seconds }) => seconds)).toFixed(1),
    Math.round(Number(baselines[0]?.output) / 1e6),
  ]
  const figures = markdown(
    ['10,000 sessions', 'Median', 'Middle half', 'Target', 'Result'],
    [...rows].map(([name, [values, most]]) => [name, ...judged(values, most)]),
  )
  return `The sessions are ${megabytes} MB, and the baseline takes ${seconds} s of CPU.\n\n${figures}`
}
