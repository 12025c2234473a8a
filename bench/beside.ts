// The figures of this build beside those of another, which took turns with it.

import { figure, markdown, sizeName, spread } from './report.js'
import { median, quantile, type Samples } from './samples.js'

/** Less is better in every figure. Where the middle halves of the two builds overlap, the difference is noise. */
export function verdict(own: number[], others: number[]): 'better' | 'within the noise' | '**worse**' {
  if (quantile(own, 0.25) > quantile(others, 0.75)) return '**worse**'
  return quantile(own, 0.75) < quantile(others, 0.25) ? 'better' : 'within the noise'
}

export function beside(own: Samples, other: Samples): string {
  const rows = other.sorted().map(({ name, unit, values: others, ...plan }) => {
    const values = own.get(plan, name)
    const cells = [values, others].map(values => `${figure(median(values))} ${unit} (${spread(values)})`)
    return [
      name,
      plan.shape,
      sizeName(plan.subCalls),
      ...cells,
      (median(values) / median(others)).toFixed(2),
      verdict(values, others),
    ]
  })
  return markdown(
    ['Beside the other build', 'Shape', 'Sub-calls', 'This (middle half)', 'Other (middle half)', 'Ratio', 'Result'],
    rows,
  )
}
