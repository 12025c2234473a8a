// Formats figures, and tables of them, as Markdown.

import { lowerQuartile, median, upperQuartile } from './samples.js'

/** The headings of the cells that `targetCells` gives. */
export const TARGET_COLUMNS = ['Median', 'Middle half', 'Target', 'Result']

export function markdownTable(head: string[], rows: string[][]): string {
  const rule = head.map(() => '---')
  const lines = [head, rule, ...rows].map(cells => `| ${cells.join(' | ')} |`)
  return lines.join('\n')
}

/** Such as `1M`, `10k` or `1350`. */
export function formatCount(count: number): string {
  if (count % 1e6 === 0) return `${count / 1e6}M`
  if (count % 1e3 === 0) return `${count / 1e3}k`
  return `${count}`
}

export function formatFigure(value: number): string {
  if (value >= 100) return Math.round(value).toLocaleString('en')
  return value.toPrecision(value < 1 ? 2 : 3)
}

export function formatMiddleHalf(values: number[]): string {
  if (values.length <= 1) return 'one run'
  return `${formatFigure(lowerQuartile(values))}–${formatFigure(upperQuartile(values))}`
}

/** A target is met if the median is at most `limit`. */
export function targetCells(values: number[], limit: number): string[] {
  const result = median(values) <= limit ? 'met' : '**missed**'
  return [formatFigure(median(values)), formatMiddleHalf(values), `at most ${limit.toLocaleString('en')}`, result]
}
