// `--profile` and `--by`: time, cost and tokens by their causes, or by day, project, model and agent.

import type { ProfiledWork } from './engine.js'
import { say } from './language.js'
import { NamedLog } from './named-log.js'
import { isNarrowed } from './narrowing.js'
import type { CommandOptions } from './options.js'
import { print } from './output.js'
import type { LoadedPrices } from './prices.js'
import { showUnreadCount } from './progress.js'
import { maskUnlessKept, warnOfMasks } from './secrets.js'
import { logOrSessions, type Target } from './target.js'
import { printableJson, warn } from './terminal.js'
import { wordingOf } from './wording.js'

export async function printProfile(options: CommandOptions, prices: LoadedPrices): Promise<void> {
  const target = await logOrSessions(options.logs, options, 'Profile')
  const wording = wordingOf(options)
  if (target instanceof NamedLog && !isNarrowed(options.narrowing)) {
    const text = target.withOpenLog(openLog => {
      maskUnlessKept(openLog, target.path, options)
      return openLog.profile(options.measure, prices.table, wording)
    })
    printResult(text, options)
    return
  }
  const work = await workOf(target, options, prices)
  if (work.sessionCount() === 0 && isNarrowed(options.narrowing) && !options.isJson) return
  printResult(work.profile(options.measure, options.keepsSecrets, prices.table, wording), options)
  warnOfMasks('--profile', work.maskedCount())
}

export async function printWorkTable(options: CommandOptions, prices: LoadedPrices): Promise<void> {
  const target = await logOrSessions(options.logs, options, 'Profile')
  const work = await workOf(target, options, prices)
  printResult(work.table(options.workKeys, options.isCsv, wordingOf(options)), options)
}

function printResult(text: string, { isJson }: CommandOptions): void {
  print(isJson ? `${printableJson(text)}\n` : text)
}

async function workOf(target: Target, { narrowing }: CommandOptions, prices: LoadedPrices): Promise<ProfiledWork> {
  let work: ProfiledWork
  if (target instanceof NamedLog) {
    work = target.withOpenLog(openLog => openLog.work(narrowing, prices.table))
  } else {
    const sessions = await target.readSessions('Profile', prices)
    work = sessions.work(narrowing, prices.table, showUnreadCount, warn)
    target.cacheFile.save()
  }
  if (work.sessionCount() === 0 && isNarrowed(narrowing)) {
    warn(
      say(
        'No session has work that fits --since, --until and --project.',
        '没有符合 --since、--until 和 --project 的会话。',
      ),
    )
  }
  return work
}
