// Measures a built page in Chromium. The tables go to standard output, and progress to standard error.

import { cpus } from 'node:os'
import { download, total } from '../scripts/download.js'
import { comparisonTable } from './comparison.js'
import { otherFormatsTable } from './formats.js'
import type { Plan } from './generate.js'
import { logFile } from './logs.js'
import { formatCount } from './markdown.js'
import { maskingTable } from './masking.js'
import { baseline, checkMemoryFigures } from './measures.js'
import { navigationTable } from './navigation.js'
import { readOptions } from './options.js'
import { largeOutputsTable } from './outputs.js'
import { profileLoad } from './profile.js'
import { report } from './report.js'
import { rivalTable } from './rival.js'
import { Samples } from './samples.js'
import { isHuge, MILLION, schedule } from './schedule.js'
import { MEMORY_CAP, type SampledBuild, ServedBuild } from './served-build.js'
import { manySessionsTable } from './sessions.js'
import { liveSnapshotsTable } from './snapshots.js'

const options = readOptions()
const { dist, against, sizes, shapes, measures, repeats, fewRepeats } = options
const ownSamples = new Samples()
const otherSamples = new Samples()

const elapsedSeconds = () => Math.round(process.uptime())

/** Our build comes first, and then the one to compare with, if there is one. */
type Builds = [SampledBuild, ...SampledBuild[]]

function withBuilds<T>(browserFlags: string[], use: (builds: Builds) => Promise<T>): Promise<T> {
  return ServedBuild.with(dist, browserFlags, build => {
    const own = { build, samples: ownSamples }
    if (!against) return use([own])
    return build.withOther(against, other => use([own, { build: other, samples: otherSamples }]))
  })
}

/** The measures and the builds take turns, so that a slow spell of the machine falls on all of them. */
async function measureLog(builds: Builds, plan: Plan): Promise<void> {
  console.error(`${elapsedSeconds()} s: ${formatCount(plan.subCalls)}, ${plan.shape}`)
  await logFile(plan)
  for (let round = 0; round < repeats; round++) {
    const due = schedule(plan, options).filter(({ rounds }) => round < rounds)
    for (const { measure } of due) {
      for (const { build, samples } of builds) {
        if (measure === baseline && !build.isBuildUnderTest) continue
        await measure(build, plan, samples.recorder(plan))
      }
    }
  }
}

/** Returns the browser's version. */
async function measureLogs(): Promise<string> {
  const allPlans = sizes.flatMap(subCalls => shapes.map(shape => ({ subCalls, shape })))
  const plans = allPlans.filter(plan => schedule(plan, options).length > 0)
  const ordinaryPlans = plans.filter(plan => !isHuge(plan))
  const hugePlans = plans.filter(isHuge)
  const browserVersion = await withBuilds([], async builds => {
    const [own] = builds
    if (measures.includes('memory')) await checkMemoryFigures(own.build)
    for (const plan of ordinaryPlans) {
      await measureLog(builds, plan)
    }
    return own.build.browser.version()
  })
  for (const plan of hugePlans) {
    await withBuilds([MEMORY_CAP], builds => measureLog(builds, plan))
  }
  return browserVersion
}

function printSection(text: string): void {
  console.log(`\n${text}`)
}

async function runBenchmark(): Promise<void> {
  const browserVersion = await measureLogs()
  const machine = `${cpus().length} cores of ${cpus()[0]?.model}`
  console.log(`Chromium ${browserVersion}, ${machine}. The run took ${elapsedSeconds()} s.\n`)
  console.log(report(ownSamples, shapes, total(download(dist))))
  if (measures.includes('snapshots')) {
    printSection(await ServedBuild.with(dist, [], liveSnapshotsTable))
  }
  if (measures.includes('navigation') && against) {
    printSection(await ServedBuild.with(dist, [], build => navigationTable(build, against, repeats * 3)))
  }
  if (measures.includes('outputs') && sizes.includes(MILLION)) {
    printSection(await ServedBuild.with(dist, [MEMORY_CAP], largeOutputsTable))
  }
  if (measures.includes('masking')) {
    printSection(await maskingTable(fewRepeats))
  }
  if (measures.includes('sessions')) {
    printSection(await manySessionsTable(fewRepeats))
  }
  if (measures.includes('rival')) {
    printSection(await rivalTable(repeats))
  }
  if (measures.includes('formats')) {
    printSection(await withBuilds([], builds => otherFormatsTable(builds, fewRepeats)))
  }
  if (against) {
    printSection(comparisonTable(ownSamples, otherSamples))
  }
}

async function printProfiles(build: ServedBuild): Promise<void> {
  const profiledShapes = options.hasShapesOption ? shapes : shapes.slice(0, 1)
  for (const shape of profiledShapes) {
    const plan = { subCalls: 1e5, shape }
    if (measures.includes('load')) {
      console.log(await profileLoad(build, plan, 'plain'))
    }
    if (options.hasMeasuresOption && measures.includes('zstd')) {
      console.log(await profileLoad(build, plan, 'zstd'))
    }
  }
}

if (options.profile) {
  await ServedBuild.with(dist, [], printProfiles)
} else {
  await runBenchmark()
}
