// Where the time of one load goes, by function.

import type { Plan } from './generate.js'
import { timeLoad } from './loading.js'
import { logFile, type Packing } from './logs.js'
import { markdownTable } from './markdown.js'
import type { ServedBuild } from './served-build.js'

const SAMPLING_INTERVAL_MICROSECONDS = 250
const FUNCTIONS_LISTED = 40
const LONGEST_NAME = 140
const UNNAMED_WASM_FUNCTION = /wasm-function|^\$?func\d+$/
const NO_NAMES_HINT = '\n\nThis build has no function names. Profile one that keeps its name section.'

/** What is read of Chromium's profile. Times are in microseconds. */
interface CpuProfile {
  nodes: { id: number; callFrame: { functionName: string } }[]
  /** The id of the node that was running at each sample. */
  samples?: number[]
  /** The time before each sample. */
  timeDeltas?: number[]
  startTime: number
  endTime: number
}

interface FunctionTime {
  name: string
  microseconds: number
}

/** The longest come first. */
function selfTimes({ nodes, samples = [], timeDeltas = [] }: CpuProfile): FunctionTime[] {
  const names = new Map(nodes.map(({ id, callFrame }) => [id, callFrame.functionName || '(anonymous)']))
  const totals = new Map<string, number>()
  for (const [index, id] of samples.entries()) {
    const name = names.get(id) ?? ''
    const untilNextSample = timeDeltas[index + 1] ?? 0
    totals.set(name, (totals.get(name) ?? 0) + untilNextSample)
  }
  const times = [...totals].map(([name, microseconds]) => ({ name, microseconds }))
  return times.sort((first, second) => second.microseconds - first.microseconds)
}

function functionTable(profile: CpuProfile): string {
  const times = selfTimes(profile)
  const totalMicroseconds = profile.endTime - profile.startTime
  const rows = times.slice(0, FUNCTIONS_LISTED).map(({ name, microseconds }) => {
    const milliseconds = microseconds / 1000
    const percent = (100 * microseconds) / totalMicroseconds
    return [milliseconds.toFixed(1), `${percent.toFixed(1)}%`, `\`${name.slice(0, LONGEST_NAME)}\``]
  })
  const table = markdownTable(['Self, ms', 'Share', 'Function'], rows)
  const lacksNames = times.some(({ name }) => UNNAMED_WASM_FUNCTION.test(name))
  return lacksNames ? table + NO_NAMES_HINT : table
}

export function profileLoad(build: ServedBuild, plan: Plan, packing: Packing): Promise<string> {
  return build.inSampleTab(async viewer => {
    const file = await logFile(plan, packing)
    const session = await viewer.page.context().newCDPSession(viewer.page)
    await session.send('Profiler.enable')
    await session.send('Profiler.setSamplingInterval', { interval: SAMPLING_INTERVAL_MICROSECONDS })
    await session.send('Profiler.start')
    const { ready } = await timeLoad(viewer, file)
    const { profile } = await session.send('Profiler.stop')
    return `${plan.shape}, ${packing}: ready in ${ready.toFixed(0)} ms\n\n${functionTable(profile)}\n`
  })
}
