// Measures a built page in Chromium. The tables go to standard output, and progress to standard error.

import { cpus } from 'node:os'
import { parseArgs } from 'node:util'
import { download, total } from '../scripts/download.js'
import { beside } from './beside.js'
import { otherFormats } from './formats.js'
import { type Plan, SHAPES } from './generate.js'
import { logFile } from './logs.js'
import * as measure from './measures.js'
import { navigation } from './navigation.js'
import { largeOutputs } from './outputs.js'
import { profile } from './profile.js'
import { report, sizeName } from './report.js'
import { type Build, MEMORY_CAP, Rig } from './rig.js'
import { Samples } from './samples.js'
import { manySessions } from './sessions.js'
import { liveSnapshots } from './snapshots.js'

const MEASURES = [
  'load',
  'zstd',
  'memory',
  'actions',
  'append',
  'tasks',
  'elements',
  'formats',
  'sessions',
  'snapshots',
  'outputs',
  'navigation',
] as const
const MILLION = 1e6

const USAGE = `Usage: make bench [DIST=FOLDER] [OPTIONS='...']
  --sizes 1k,10k,100k,1M
  --shapes ${SHAPES.join(',')}
  --measures ${MEASURES.join(',')}
  --repeats 5     Runs of a load. Slower measures, and loads of 1M, get fewer.
  --against FOLDER  A release's built page. It takes turns with ours, and the two are set side by side. "navigation" needs it.
  --profile       Instead, list the functions that take the time of a 100k load. Takes --shapes, and --measures load,zstd.`

function refuse(reason: string): never {
  console.error(`${reason}\n${USAGE}`)
  process.exit(2)
}

function chosen<T extends string>(list: string | undefined, known: readonly T[]): T[] {
  return (
    list
      ?.split(',')
      .map(name => known.find(item => item === name) ?? refuse(`"${name}" is not one of ${known.join(', ')}.`)) ?? [
      ...known,
    ]
  )
}

function count(text: string): number {
  const [, digits, unit] = /^([1-9]\d*)([kM]?)$/.exec(text) ?? refuse(`"${text}" is not a count.`)
  return Number(digits) * (unit === 'M' ? MILLION : unit ? 1000 : 1)
}

function readOptions() {
  const text = { type: 'string' } as const
  try {
    return parseArgs({
      options: {
        dist: text,
        against: text,
        sizes: text,
        shapes: text,
        measures: text,
        repeats: text,
        profile: { type: 'boolean' },
      },
    }).values
  } catch (error) {
    return refuse((error as Error).message)
  }
}

const options = readOptions()
const { dist = 'dist', against } = options
const sizes = (options.sizes ?? '1k,10k,100k,1M').split(',').map(count)
const shapes = chosen(options.shapes, SHAPES)
const measures = chosen(options.measures, MEASURES)
const repeats = count(options.repeats ?? '5')
const few = Math.ceil(repeats / 2)
const samples = new Samples()
const otherSamples = new Samples()

/** What to measure on a log, and how often. Past loading, a measure is taken only at the sizes that its target names. */
function schedule({ subCalls }: Plan): [measure.Measure, number][] {
  const wants = (name: (typeof MEASURES)[number], ...at: number[]) =>
    measures.includes(name) && (at.length === 0 || at.includes(subCalls))
  const isHuge = subCalls >= MILLION
  const all: [boolean, measure.Measure, number][] = [
    [!isHuge && (wants('load') || wants('zstd', 1e5)), measure.baseline, repeats],
    [wants('load'), measure.loading('plain'), isHuge ? few : repeats],
    [wants('zstd', 1e5), measure.loading('zstd'), repeats],
    [wants('memory', 1e5, MILLION), measure.memory('plain'), isHuge ? 1 : few],
    [wants('memory', 1e5), measure.memory('zstd'), 1],
    [wants('actions', 1e3, 1e5), measure.actions, 1],
    [wants('append', 1e3, 1e5), measure.append, 1],
    [wants('tasks', 1e5), measure.tasks, against ? repeats : Math.ceil(repeats / 3)],
    [wants('elements'), measure.elements, 1],
  ]
  return all.filter(([isWanted]) => isWanted).map(([, run, times]) => [run, times])
}

function withBuilds<T>(flags: string[], use: (builds: [Build, ...Build[]]) => Promise<T>): Promise<T> {
  return Rig.with(dist, flags, rig =>
    against
      ? rig.beside(against, other =>
          use([
            { rig, samples },
            { rig: other, samples: otherSamples },
          ]),
        )
      : use([{ rig, samples }]),
  )
}

/** The measures and the builds take turns, so that a slow spell of the machine falls on all of them. */
async function measureLog(builds: Build[], plan: Plan): Promise<void> {
  console.error(`${Math.round(process.uptime())} s: ${sizeName(plan.subCalls)}, ${plan.shape}`)
  await logFile(plan)
  for (let round = 0; round < repeats; round++) {
    for (const [run] of schedule(plan).filter(([, times]) => round < times)) {
      for (const { rig, samples } of builds)
        if (rig.isOwn || run !== measure.baseline) await run(rig, plan, samples.recorder(plan))
    }
  }
}

const plans = sizes
  .flatMap(subCalls => shapes.map(shape => ({ subCalls, shape })))
  .filter(plan => schedule(plan).length > 0)

if (options.profile) {
  await Rig.with(dist, [], async rig => {
    for (const shape of options.shapes ? shapes : shapes.slice(0, 1)) {
      if (measures.includes('load')) console.log(await profile(rig, { subCalls: 1e5, shape }, 'plain'))
      if (options.measures && measures.includes('zstd'))
        console.log(await profile(rig, { subCalls: 1e5, shape }, 'zstd'))
    }
  })
} else {
  const version = await withBuilds([], async builds => {
    const [{ rig }] = builds
    if (measures.includes('memory')) await measure.checkMemoryFigures(rig)
    for (const plan of plans.filter(plan => plan.subCalls < MILLION)) await measureLog(builds, plan)
    return rig.browser.version()
  })
  for (const plan of plans.filter(plan => plan.subCalls >= MILLION))
    await withBuilds([MEMORY_CAP], builds => measureLog(builds, plan))
  console.log(
    `Chromium ${version}, ${cpus().length} cores of ${cpus()[0]?.model}. The run took ${Math.round(process.uptime())} s.\n`,
  )
  console.log(report(samples, shapes, total(download(dist))))
  if (measures.includes('snapshots')) console.log(`\n${await Rig.with(dist, [], liveSnapshots)}`)
  if (measures.includes('navigation') && against)
    console.log(`\n${await Rig.with(dist, [], rig => navigation(rig, against, repeats * 3))}`)
  if (measures.includes('outputs') && sizes.includes(MILLION))
    console.log(`\n${await Rig.with(dist, [MEMORY_CAP], largeOutputs)}`)
  if (measures.includes('sessions')) console.log(`\n${await manySessions(few)}`)
  if (measures.includes('formats')) console.log(`\n${await withBuilds([], builds => otherFormats(builds, few))}`)
  if (against) console.log(`\n${beside(samples, otherSamples)}`)
}
