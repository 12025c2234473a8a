// Where the time of one load goes, by function.

import type { Plan } from './generate.js'
import { logFile, type Packing } from './logs.js'
import { markdown } from './report.js'
import { load, type Rig } from './rig.js'

const FUNCTIONS_LISTED = 40

export const profile = (rig: Rig, plan: Plan, packing: Packing): Promise<string> =>
  rig.onPage(async viewer => {
    const file = await logFile(plan, packing)
    const session = await viewer.page.context().newCDPSession(viewer.page)
    await session.send('Profiler.enable')
    await session.send('Profiler.setSamplingInterval', { interval: 250 })
    await session.send('Profiler.start')
    const { ready } = await load(viewer, file)
    const { nodes, samples = [], timeDeltas = [], startTime, endTime } = (await session.send('Profiler.stop')).profile
    const names = new Map(nodes.map(({ id, callFrame }) => [id, callFrame.functionName || '(anonymous)']))
    const times = new Map<string, number>()
    for (const [place, id] of samples.entries()) {
      const name = names.get(id) ?? ''
      times.set(name, (times.get(name) ?? 0) + (timeDeltas[place + 1] ?? 0))
    }
    const rows = [...times]
      .sort((first, second) => second[1] - first[1])
      .slice(0, FUNCTIONS_LISTED)
      .map(([name, time]) => [
        (time / 1000).toFixed(1),
        `${((100 * time) / (endTime - startTime)).toFixed(1)}%`,
        `\`${name.slice(0, 140)}\``,
      ])
    const hint = [...times.keys()].some(name => /wasm-function|^\$?func\d+$/.test(name))
      ? '\n\nThis build has no function names. Profile one that keeps its name section.'
      : ''
    return `${plan.shape}, ${packing}: ready in ${ready.toFixed(0)} ms\n\n${markdown(['Self, ms', 'Share', 'Function'], rows)}${hint}\n`
  })
