// The main tables of a run: the figures against their targets, and the raw figures.

import { DOWNLOAD_LIMIT } from '../scripts/download.js'
import type { Shape } from './generate.js'
import { formatCount, formatFigure, formatMiddleHalf, markdownTable, TARGET_COLUMNS, targetCells } from './markdown.js'
import { ACTIONS, VIEWS } from './measures.js'
import { PANELS } from './panels.js'
import { median, ratiosToMedian, type Samples, type Series } from './samples.js'
import { PHASES } from './tasks.js'

const RAW_COLUMNS = ['Raw figure', 'Shape', 'Sub-calls', 'Median', 'Middle half', 'Range', 'Samples']

interface Target {
  name: string
  /** Empty if the figure was not measured. */
  values: number[]
  limit: number
}

/** The values of a figure on the log of that size. */
type Lookup = (subCalls: number, name: string) => number[]

function loadTargets(valuesAt: Lookup): Target[] {
  const overBaseline = (name: string) => ratiosToMedian(valuesAt(1e5, name), valuesAt(1e5, 'baseline'))
  return [
    { name: '100k: both views ready, over the baseline', values: overBaseline('both views ready, plain'), limit: 0.4 },
    {
      name: '100k: both views ready from zstd, over the baseline',
      values: overBaseline('both views ready, zstd'),
      limit: 0.55,
    },
    { name: '100k: first rows, over the baseline', values: overBaseline('first rows, plain'), limit: 0.2 },
  ]
}

function growthTargets(valuesAt: Lookup): Target[] {
  const readyAt = (size: number) => valuesAt(size, 'both views ready, plain')
  return [1e5, 1e6].map(size => ({
    name: `Both views ready: ${formatCount(size)} over ${formatCount(size / 10)}`,
    values: ratiosToMedian(readyAt(size), readyAt(size / 10)),
    limit: 12,
  }))
}

function memoryTargets(valuesAt: Lookup): Target[] {
  const targets: Target[] = []
  for (const size of [1e5, 1e6]) {
    for (const packing of ['plain', 'zstd']) {
      targets.push({
        name: `${formatCount(size)}: peak memory from ${packing}, over the plain size`,
        values: ratiosToMedian(valuesAt(size, `peak memory, ${packing}`), valuesAt(size, 'plain size')),
        limit: 1.5,
      })
    }
  }
  return targets
}

function interactionTargets(valuesAt: Lookup): Target[] {
  const appends = [...VIEWS, ...PANELS].map(view => `append, ${view}`)
  return [...appends, ...ACTIONS].map(name => ({
    name: `100k over 1k: ${name}`,
    values: ratiosToMedian(valuesAt(1e5, name), valuesAt(1e3, name)),
    limit: 2,
  }))
}

function longestTaskTargets(valuesAt: Lookup): Target[] {
  return PHASES.map(phase => ({
    name: `100k: longest task while ${phase}, ms`,
    values: valuesAt(1e5, `longest task, ${phase}`),
    limit: 50,
  }))
}

function elementTargets(valuesAt: Lookup): Target[] {
  return [1e3, 1e4, 1e5, 1e6].map(size => ({
    name: `${formatCount(size)}: elements in the page`,
    values: valuesAt(size, 'elements'),
    limit: 2999,
  }))
}

/** A target that was not measured has no row. */
function targetRows(samples: Samples, shape: Shape): string[][] {
  const valuesAt: Lookup = (subCalls, name) => samples.get({ shape, subCalls }, name)
  const targets = [
    ...loadTargets(valuesAt),
    ...growthTargets(valuesAt),
    ...memoryTargets(valuesAt),
    ...interactionTargets(valuesAt),
    ...longestTaskTargets(valuesAt),
    ...elementTargets(valuesAt),
  ]
  const measured = targets.filter(target => target.values.length > 0)
  return measured.map(({ name, values, limit }) => [name, shape, ...targetCells(values, limit)])
}

function rawRow({ name, unit, shape, subCalls, values }: Series): string[] {
  const middle = `${formatFigure(median(values))} ${unit}`
  const range = `${formatFigure(Math.min(...values))}–${formatFigure(Math.max(...values))}`
  return [name, shape, formatCount(subCalls), middle, formatMiddleHalf(values), range, `${values.length}`]
}

export function report(samples: Samples, shapes: Shape[], downloadBytes: number): string {
  const rows = shapes.flatMap(shape => targetRows(samples, shape))
  rows.push(['The whole download, gzipped, bytes', 'any', ...targetCells([downloadBytes], DOWNLOAD_LIMIT)])
  const targetTable = markdownTable(['Measure', 'Shape', ...TARGET_COLUMNS], rows)
  const rawTable = markdownTable(RAW_COLUMNS, samples.sorted().map(rawRow))
  return `${targetTable}\n\n${rawTable}`
}
