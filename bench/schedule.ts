// Decides what to measure on a log, and how often.

import type { Plan } from './generate.js'
import * as measures from './measures.js'
import type { MeasureName, Options } from './options.js'

export const MILLION = 1e6

interface ScheduledMeasure {
  measure: measures.Measure
  rounds: number
}

export const isHuge = (plan: Plan): boolean => plan.subCalls >= MILLION

/** Past loading, a measure is taken only at the sizes that its target names. */
export function schedule(plan: Plan, options: Options): ScheduledMeasure[] {
  const { repeats, fewRepeats } = options
  const wants = (name: MeasureName) => options.measures.includes(name)
  const wantsAt = (name: MeasureName, sizes: number[]) => wants(name) && sizes.includes(plan.subCalls)
  const scheduled: ScheduledMeasure[] = []
  const add = (measure: measures.Measure, rounds: number) => scheduled.push({ measure, rounds })

  const timesALoad = wants('load') || wantsAt('zstd', [1e5])
  if (timesALoad && !isHuge(plan)) add(measures.baseline, repeats)
  if (wants('load')) add(measures.loading('plain'), isHuge(plan) ? fewRepeats : repeats)
  if (wantsAt('zstd', [1e5])) add(measures.loading('zstd'), repeats)
  if (wantsAt('memory', [1e5, MILLION])) add(measures.memory('plain'), isHuge(plan) ? 1 : fewRepeats)
  if (wantsAt('memory', [1e5])) add(measures.memory('zstd'), 1)
  if (wantsAt('actions', [1e3, 1e5])) add(measures.actions, 1)
  if (wantsAt('append', [1e3, 1e5])) add(measures.append, 1)
  if (wantsAt('tasks', [1e5])) add(measures.tasks, options.against ? repeats : Math.ceil(repeats / 3))
  if (wants('elements')) add(measures.elements, 1)
  return scheduled
}
