// The figures of a run, by log and by name.

import type { Plan } from './generate.js'

export const BYTES_PER_MEGABYTE = 1e6

function quantile(values: number[], share: number): number {
  const sorted = values.toSorted((first, second) => first - second)
  const position = (sorted.length - 1) * share
  const below = sorted[Math.floor(position)] ?? NaN
  const above = sorted[Math.ceil(position)] ?? NaN
  return below + (above - below) * (position % 1)
}

export const lowerQuartile = (values: number[]): number => quantile(values, 0.25)
export const median = (values: number[]): number => quantile(values, 0.5)
export const upperQuartile = (values: number[]): number => quantile(values, 0.75)

/** Each value over the median of `reference`. Empty unless both were measured. */
export function ratiosToMedian(values: number[], reference: number[]): number[] {
  if (reference.length === 0) return []
  const referenceMedian = median(reference)
  return values.map(value => value / referenceMedian)
}

/** Every value of one figure on one log. */
export interface Series extends Plan {
  name: string
  unit: 'ms' | 'MB' | 'elements'
  values: number[]
}

/** Adds values to the series of that name. */
export type Recorder = (name: string, unit: Series['unit'], ...values: number[]) => void

function compareSeries(first: Series, second: Series): number {
  return (
    first.shape.localeCompare(second.shape) || first.name.localeCompare(second.name) || first.subCalls - second.subCalls
  )
}

export class Samples {
  readonly #series: Series[] = []

  #find({ shape, subCalls }: Plan, name: string): Series | undefined {
    return this.#series.find(series => series.shape === shape && series.subCalls === subCalls && series.name === name)
  }

  /** Empty if the figure was not measured. */
  get(plan: Plan, name: string): number[] {
    return this.#find(plan, name)?.values ?? []
  }

  sorted(): Series[] {
    return this.#series.toSorted(compareSeries)
  }

  recorder(plan: Plan): Recorder {
    return (name, unit, ...values) => {
      const series = this.#find(plan, name)
      if (series) {
        series.values.push(...values)
      } else if (values.length > 0) {
        this.#series.push({ ...plan, name, unit, values })
      }
    }
  }
}
