// `--row`: one row of a log, whole.

import { UserError } from './errors.js'
import { say } from './language.js'
import type { CommandOptions } from './options.js'
import { print } from './output.js'
import { oneLog } from './target.js'
import { printableJson, warn } from './terminal.js'
import { wordingOf } from './wording.js'

export function printRow(options: CommandOptions): void {
  const log = oneLog(options.logs, options)
  const { text, isCut } = log.withOpenLog(openLog => {
    const row = openLog.row(options.row, options.printsAll, wordingOf(options))
    if (!row) throw noRowError(log.path, options.row, openLog.rowCount())
    return row
  })
  if (options.isJson) print(`${printableJson(text)}\n`)
  else print(text)
  if (!isCut) return
  const hint = say(
    'Some of this row is left out. Add --all for the whole.',
    '此行有内容被略去。加上 --all 可得到全部。',
  )
  if (options.isJson) warn(hint)
  else print(`\n${hint}\n`)
}

function noRowError(path: string, row: string, rowCount: number): UserError {
  const cause = say(
    `There is no row ${row}. The session has ${rowCount}.`,
    `没有第 ${row} 行。该会话共 ${rowCount} 行。`,
  )
  return new UserError(`${path}: ${cause}`)
}
