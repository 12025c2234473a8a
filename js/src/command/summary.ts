// `--summary`: a run in a few lines, for a terminal or as Markdown.

import { reportFailure } from './errors.js'
import type { CommandOptions, LogChoice } from './options.js'
import { print } from './output.js'
import type { LoadedPrices } from './prices.js'
import { maskUnlessKept } from './secrets.js'
import { oneLog } from './target.js'
import { wordingOf } from './wording.js'

/** Each path has a summary of its own, and one that fails does not stop the rest. */
export function printSummaries(options: CommandOptions, prices: LoadedPrices): void {
  const { logs } = options
  const choices = logs.isLast ? [logs] : logs.paths.map(path => ({ paths: [path], isLast: false }))
  let separator = ''
  for (const choice of choices) {
    try {
      print(separator + summaryOf(choice, options, prices))
      separator = '\n'
    } catch (error) {
      reportFailure(error)
    }
  }
}

function summaryOf(choice: LogChoice, options: CommandOptions, prices: LoadedPrices): string {
  const log = oneLog(choice, options)
  return log.withOpenLog(openLog => {
    maskUnlessKept(openLog, log.path, options)
    return openLog.summary(prices.table, wordingOf(options))
  })
}
