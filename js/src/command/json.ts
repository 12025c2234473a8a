// `--json`: the report of a log, or the list of many.

import { NamedLog } from './named-log.js'
import type { Options } from './options.js'
import { jsonOutput, print } from './output.js'
import type { Prices } from './prices.js'
import { showProgress } from './progress.js'
import { type Folders, targetOf } from './target.js'
import { say } from './words.js'

function printReport(log: NamedLog, prices: Prices): void {
  log.withLog(open => open.report(prices.table, jsonOutput))
  print('\n')
}

function printList(folders: Folders, options: Options, prices: Prices): void {
  const onProgress = (unread: number) =>
    showProgress(() => say(`Reading the sessions: ${unread} to go`, `正在读取会话，还剩 ${unread} 个`))
  folders.sessions().list(options.wantsAll, prices.table, onProgress, jsonOutput)
  print('\n')
  folders.cacheFile.save()
}

export function printJson(options: Options, prices: Prices): void {
  const target = targetOf(options.path, options)
  if (target instanceof NamedLog) return printReport(target, prices)
  const sole = options.wantsAll ? undefined : target.soleLog()
  if (sole) printReport(sole, prices)
  else printList(target, options, prices)
}
