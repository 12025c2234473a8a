// Compares this build's figures with those of another build that was measured in turn with it.

import { formatCount, formatFigure, formatMiddleHalf, markdownTable } from './markdown.js'
import { lowerQuartile, median, type Samples, upperQuartile } from './samples.js'

const COLUMNS = [
  'Beside the other build',
  'Shape',
  'Sub-calls',
  'This (middle half)',
  'Other (middle half)',
  'Ratio',
  'Result',
]

/** Less is better in every figure. Where the middle halves of the two builds overlap, the difference is noise. */
export function verdict(own: number[], others: number[]): 'better' | 'within the noise' | '**worse**' {
  if (lowerQuartile(own) > upperQuartile(others)) return '**worse**'
  if (upperQuartile(own) < lowerQuartile(others)) return 'better'
  return 'within the noise'
}

function formatSeries(values: number[], unit: string): string {
  return `${formatFigure(median(values))} ${unit} (${formatMiddleHalf(values)})`
}

export function comparisonTable(own: Samples, other: Samples): string {
  const rows = other.sorted().map(({ name, unit, shape, subCalls, values: otherValues }) => {
    const ownValues = own.get({ shape, subCalls }, name)
    const ratio = median(ownValues) / median(otherValues)
    return [
      name,
      shape,
      formatCount(subCalls),
      formatSeries(ownValues, unit),
      formatSeries(otherValues, unit),
      ratio.toFixed(2),
      verdict(ownValues, otherValues),
    ]
  })
  return markdownTable(COLUMNS, rows)
}
