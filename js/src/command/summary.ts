// `--summary`: a run in a few lines, for a terminal or as Markdown.

import type { Options } from './options.js'
import { print } from './output.js'
import type { Prices } from './prices.js'
import { oneLogAt } from './target.js'
import { wordingOf } from './words.js'

export function printSummary(options: Options, prices: Prices): void {
  print(oneLogAt(options.path ?? '', options).withLog(log => log.summary(prices.table, wordingOf(options))))
}
