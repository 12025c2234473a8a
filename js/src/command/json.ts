// `--json`: the report of a log, or the list of many.

import { say } from './language.js'
import { NamedLog } from './named-log.js'
import type { CommandOptions } from './options.js'
import { jsonOutput, print } from './output.js'
import type { LoadedPrices } from './prices.js'
import { showProgress } from './progress.js'
import { type LogFolders, targetOf } from './target.js'

export function printJson(options: CommandOptions, prices: LoadedPrices): void {
  const target = targetOf(options.path, options)
  if (target instanceof NamedLog) {
    printReport(target, prices)
    return
  }
  const soleLog = options.listsAll ? undefined : target.soleLog()
  if (soleLog) printReport(soleLog, prices)
  else printList(target, options, prices)
}

function printReport(log: NamedLog, prices: LoadedPrices): void {
  log.withOpenLog(openLog => openLog.report(prices.table, jsonOutput))
  print('\n')
}

function printList(folders: LogFolders, options: CommandOptions, prices: LoadedPrices): void {
  folders.sessions().list(options.listsAll, prices.table, showUnreadCount, jsonOutput)
  print('\n')
  folders.cacheFile.save()
}

function showUnreadCount(count: number): void {
  showProgress(() => say(`Reading the sessions: ${count} to go`, `正在读取会话，还剩 ${count} 个`))
}
