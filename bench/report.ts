// The figures as Markdown: against their targets, and raw.

import { DOWNLOAD_LIMIT } from '../scripts/download.js'
import type { Plan } from './generate.js'
import { ACTIONS, VIEWS } from './measures.js'
import { median, quantile, type Samples } from './samples.js'
import { PANELS, PHASES } from './tasks.js'

type Shape = Plan['shape']

export function markdown(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map(cells => `| ${cells.join(' | ')} |`).join('\n')
}

export const sizeName = (size: number): string =>
  size % 1e6 === 0 ? `${size / 1e6}M` : size % 1e3 === 0 ? `${size / 1e3}k` : `${size}`

export const figure = (value: number): string =>
  value >= 100 ? Math.round(value).toLocaleString('en') : value.toPrecision(value < 1 ? 2 : 3)
export const spread = (values: number[]): string =>
  values.length > 1 ? `${figure(quantile(values, 0.25))}–${figure(quantile(values, 0.75))}` : 'one run'

/** Each value as a share of the median of the others. Empty unless both were measured. */
const over = (values: number[], others: number[]) =>
  others.length > 0 ? values.map(value => value / median(others)) : []

function targetRows(samples: Samples, shape: Shape): [measure: string, values: number[], most: number][] {
  const at = (subCalls: number, name: string) => samples.get({ shape, subCalls }, name)
  const overBaseline = (name: string) => over(at(1e5, name), at(1e5, 'baseline'))
  const rows: ReturnType<typeof targetRows> = [
    ['100k: both views ready, over the baseline', overBaseline('both views ready, plain'), 0.4],
    ['100k: both views ready from zstd, over the baseline', overBaseline('both views ready, zstd'), 0.55],
    ['100k: first rows, over the baseline', overBaseline('first rows, plain'), 0.2],
  ]
  for (const size of [1e5, 1e6]) {
    const growth = over(at(size, 'both views ready, plain'), at(size / 10, 'both views ready, plain'))
    rows.push([`Both views ready: ${sizeName(size)} over ${sizeName(size / 10)}`, growth, 12])
  }
  for (const size of [1e5, 1e6]) {
    for (const packing of ['plain', 'zstd']) {
      rows.push([
        `${sizeName(size)}: peak memory from ${packing}, over the plain size`,
        over(at(size, `peak memory, ${packing}`), at(size, 'plain size')),
        1.5,
      ])
    }
  }
  for (const name of [...[...VIEWS, ...PANELS].map(view => `append, ${view}`), ...ACTIONS])
    rows.push([`100k over 1k: ${name}`, over(at(1e5, name), at(1e3, name)), 2])
  for (const phase of PHASES)
    rows.push([`100k: longest task while ${phase}, ms`, at(1e5, `longest task, ${phase}`), 50])
  for (const size of [1e3, 1e4, 1e5, 1e6])
    rows.push([`${sizeName(size)}: elements in the page`, at(size, 'elements'), 2999])
  return rows
}

/** The cells for a measure's median, spread, target and result. */
export function judged(values: number[], most: number): string[] {
  return [
    figure(median(values)),
    spread(values),
    `at most ${most.toLocaleString('en')}`,
    median(values) <= most ? 'met' : '**missed**',
  ]
}

/** A row that was not measured is left out. */
export function report(samples: Samples, shapes: Shape[], downloadBytes: number): string {
  const targets = shapes.flatMap(shape =>
    targetRows(samples, shape)
      .filter(([, values]) => values.length > 0)
      .map(([measure, values, most]) => [measure, shape, ...judged(values, most)]),
  )
  targets.push(['The whole download, gzipped, bytes', 'any', ...judged([downloadBytes], DOWNLOAD_LIMIT)])
  const raw = samples.sorted().map(({ name, unit, shape, subCalls, values }) => {
    const range = `${figure(Math.min(...values))}–${figure(Math.max(...values))}`
    return [
      name,
      shape,
      sizeName(subCalls),
      `${figure(median(values))} ${unit}`,
      spread(values),
      range,
      `${values.length}`,
    ]
  })
  return [
    markdown(['Measure', 'Shape', 'Median', 'Middle half', 'Target', 'Result'], targets),
    markdown(['Raw figure', 'Shape', 'Sub-calls', 'Median', 'Middle half', 'Range', 'Samples'], raw),
  ].join('\n\n')
}
