// `--compare`: how a log differs from a base, as text, Markdown or JSON, and whether it is within its limits.

import { Compared, ComparedRun } from '../engine.js'
import type { NamedLog } from './named-log.js'
import type { Options } from './options.js'
import { print } from './output.js'
import type { Prices } from './prices.js'
import { oneLogAt } from './target.js'
import { language, printableJson, say, warn, wordingOf } from './words.js'

/** The two runs are counted apart, so neither inherits from the other. */
function readRun(name: string, log: NamedLog, counterpart: NamedLog, prices: Prices): ComparedRun {
  return log.withLog(open => {
    const count = open.warnings()
    if (count > 0)
      warn(
        `${name}: ${say(`Warnings while reading: ${count}. --json without --compare lists them.`, `读取时有 ${count} 条警告，可单独用 --json 查看。`)}`,
      )
    return ComparedRun.ofLog(open, prices.table)
  }, counterpart.sessionId)
}

export function printComparison(options: Options, prices: Prices): void {
  const { base: baseName, path: otherName = '' } = options
  const base = oneLogAt(baseName, options)
  const other = oneLogAt(otherName, options)
  const compared = new Compared(readRun(baseName, base, other, prices), readRun(otherName, other, base, prices))
  if (options.isJson) print(`${printableJson(compared.data())}\n`)
  else print(compared.text(baseName, otherName, wordingOf(options)))

  const judgements = options.limits.map(({ figure, percent }) => compared.judge(figure, percent, language))
  for (const { explanation } of judgements) warn(explanation)
  process.exitCode = Math.max(0, ...judgements.map(({ status }) => status))
}
