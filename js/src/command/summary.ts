// `--summary`: a run in a few lines, for a terminal or as Markdown.

import type { CommandOptions } from './options.js'
import { print } from './output.js'
import type { LoadedPrices } from './prices.js'
import { oneLogAt } from './target.js'
import { wordingOf } from './wording.js'

export function printSummary(options: CommandOptions, prices: LoadedPrices): void {
  const log = oneLogAt(options.path ?? '', options)
  const summary = log.withOpenLog(openLog => openLog.summary(prices.table, wordingOf(options)))
  print(summary)
}
