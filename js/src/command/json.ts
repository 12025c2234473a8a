// `--json`: the report of a log, or the list of many.

import { NamedLog } from './named-log.js'
import { isNarrowed } from './narrowing.js'
import type { CommandOptions } from './options.js'
import { jsonOutput, print } from './output.js'
import type { LoadedPrices } from './prices.js'
import { showUnreadCount } from './progress.js'
import { type LogFolders, listTarget, logOrSessions } from './target.js'

export async function printJson(options: CommandOptions, prices: LoadedPrices): Promise<void> {
  const isListAsked = options.printsAll || isNarrowed(options.narrowing)
  const target = isListAsked ? listTarget(options) : await logOrSessions(options.logs, options, 'Summary')
  if (target instanceof NamedLog) printReport(target, prices)
  else await printList(target, options, prices)
}

function printReport(log: NamedLog, prices: LoadedPrices): void {
  log.withOpenLog(openLog => openLog.report(prices.table, jsonOutput))
  print('\n')
}

async function printList(folders: LogFolders, options: CommandOptions, prices: LoadedPrices): Promise<void> {
  const sessions = await folders.readSessions('Summary', prices, options.printsAll)
  sessions.list(options.printsAll, options.narrowing, prices.table, showUnreadCount, jsonOutput)
  print('\n')
  folders.cacheFile.save()
}
