// `--compare`: how a log or a group of them differs from a base, and whether it is within its limits.

import { Compared, ComparedGroups, ComparedRun, type OpenLog, RunGroup } from './engine.js'
import { say } from './language.js'
import { NamedLog } from './named-log.js'
import type { CommandOptions, LogChoice } from './options.js'
import { print } from './output.js'
import type { LoadedPrices } from './prices.js'
import { showUnreadCount } from './progress.js'
import { maskUnlessKept } from './secrets.js'
import { logOrSessions, type Target } from './target.js'
import { printableJson, warn } from './terminal.js'
import { wordingOf } from './wording.js'

interface Side<Logs extends Target = Target> {
  /** As the command line gives it. */
  name: string
  logs: Logs
}

export async function printComparison(options: CommandOptions, prices: LoadedPrices): Promise<void> {
  const base = await sideOf(options.base, options)
  const other = await sideOf(options.logs, options)
  const compared =
    isOneLog(base) && isOneLog(other)
      ? new Compared(readRun(base, other, options, prices), readRun(other, base, options, prices))
      : new ComparedGroups(await readGroup(base, prices), await readGroup(other, prices))
  if (options.isJson) print(`${printableJson(compared.data())}\n`)
  else print(compared.text(base.name, other.name, wordingOf(options)))
  checkLimits(compared, options)
}

async function sideOf(choice: LogChoice, options: CommandOptions): Promise<Side> {
  const logs = await logOrSessions(choice, options, 'Row')
  const name = choice.isLast && logs instanceof NamedLog ? logs.name : choice.paths.join(' ')
  return { name, logs }
}

function isOneLog(side: Side): side is Side<NamedLog> {
  return side.logs instanceof NamedLog
}

/** The two runs are counted apart, so neither inherits from the other. */
function readRun(
  { name, logs }: Side<NamedLog>,
  counterpart: Side<NamedLog>,
  options: CommandOptions,
  prices: LoadedPrices,
): ComparedRun {
  const apartFrom = counterpart.logs.sessionId
  return logs.withOpenLog(openLog => {
    warnOfWarnings(name, openLog)
    maskUnlessKept(openLog, name, options)
    return new ComparedRun(openLog, prices.table)
  }, apartFrom)
}

/** A group holds no text of its logs, so there is nothing to mask. */
async function readGroup({ name, logs }: Side, prices: LoadedPrices): Promise<RunGroup> {
  if (logs instanceof NamedLog) {
    return logs.withOpenLog(openLog => {
      warnOfWarnings(name, openLog)
      return RunGroup.ofLog(openLog, logs.name, prices.table)
    })
  }
  const warnOfError = (path: string, cause: string) => warn(`${path}: ${cause}`)
  const sessions = await logs.readSessions('Row', prices)
  const group = sessions.group(prices.table, showUnreadCount, warnOfError)
  logs.cacheFile.save()
  return group
}

function warnOfWarnings(name: string, openLog: OpenLog): void {
  const count = openLog.warnings()
  if (count === 0) return
  const message = say(
    `Warnings while reading: ${count}. --json without --compare lists them.`,
    `读取时有 ${count} 条警告，可单独用 --json 查看。`,
  )
  warn(`${name}: ${message}`)
}

/** Explains how each limit came out, and sets the exit status to the highest of theirs. */
function checkLimits(compared: Compared | ComparedGroups, options: CommandOptions): void {
  const judgements = options.limits.map(({ figure, percent }) => compared.judge(figure, percent, wordingOf(options)))
  for (const { explanation } of judgements) warn(explanation)
  const statuses = judgements.map(({ status }) => status)
  process.exitCode = Math.max(0, ...statuses)
}
