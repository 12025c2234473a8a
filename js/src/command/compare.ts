// `--compare`: how a log differs from a base, as text, Markdown or JSON, and whether it is within its limits.

import { Compared, ComparedRun } from '../engine.js'
import { language, say } from './language.js'
import type { NamedLog } from './named-log.js'
import type { CommandOptions, Limit } from './options.js'
import { print } from './output.js'
import type { LoadedPrices } from './prices.js'
import { oneLogAt } from './target.js'
import { printableJson, warn } from './terminal.js'
import { wordingOf } from './wording.js'

export function printComparison(options: CommandOptions, prices: LoadedPrices): void {
  const baseName = options.base
  const otherName = options.path ?? ''
  const baseLog = oneLogAt(baseName, options)
  const otherLog = oneLogAt(otherName, options)
  const baseRun = readRun(baseName, baseLog, otherLog, prices)
  const otherRun = readRun(otherName, otherLog, baseLog, prices)
  const compared = new Compared(baseRun, otherRun)
  if (options.isJson) print(`${printableJson(compared.data())}\n`)
  else print(compared.text(baseName, otherName, wordingOf(options)))
  checkLimits(compared, options.limits)
}

/** The two runs are counted apart, so neither inherits from the other. */
function readRun(name: string, log: NamedLog, counterpart: NamedLog, prices: LoadedPrices): ComparedRun {
  const apartFrom = counterpart.sessionId
  return log.withOpenLog(openLog => {
    warnOfWarnings(name, openLog.warnings())
    return ComparedRun.ofLog(openLog, prices.table)
  }, apartFrom)
}

function warnOfWarnings(name: string, count: number): void {
  if (count === 0) return
  const message = say(
    `Warnings while reading: ${count}. --json without --compare lists them.`,
    `读取时有 ${count} 条警告，可单独用 --json 查看。`,
  )
  warn(`${name}: ${message}`)
}

/** Explains how each limit came out, and sets the exit status to the highest of theirs. */
function checkLimits(compared: Compared, limits: Limit[]): void {
  const judgements = limits.map(({ figure, percent }) => compared.judge(figure, percent, language))
  for (const { explanation } of judgements) warn(explanation)
  const statuses = judgements.map(({ status }) => status)
  process.exitCode = Math.max(0, ...statuses)
}
