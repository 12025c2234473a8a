// The figures of a run, by log and by name.

import type { Plan } from './generate.js'

export function quantile(values: number[], share: number): number {
  const sorted = values.toSorted((first, second) => first - second)
  const place = (sorted.length - 1) * share
  const below = sorted[Math.floor(place)] ?? NaN
  const above = sorted[Math.ceil(place)] ?? NaN
  return below + (above - below) * (place % 1)
}

export const median = (values: number[]): number => quantile(values, 0.5)

export interface Series extends Plan {
  name: string
  unit: 'ms' | 'MB' | 'elements'
  values: number[]
}

export type Recorder = (name: string, unit: Series['unit'], ...values: number[]) => void

export class Samples {
  readonly series: Series[] = []

  /** Empty if it was not measured. */
  get({ shape, subCalls }: Plan, name: string): number[] {
    return (
      this.series.find(series => series.shape === shape && series.subCalls === subCalls && series.name === name)
        ?.values ?? []
    )
  }

  sorted(): Series[] {
    return this.series.toSorted(
      (first, second) =>
        first.shape.localeCompare(second.shape) ||
        first.name.localeCompare(second.name) ||
        first.subCalls - second.subCalls,
    )
  }

  recorder(plan: Plan): Recorder {
    return (name, unit, ...values) => {
      const known = this.get(plan, name)
      if (known.length > 0) known.push(...values)
      else if (values.length > 0) this.series.push({ ...plan, name, unit, values })
    }
  }
}
