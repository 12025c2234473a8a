// `--json`: the report of a log, or the list of many.

import { withLog } from './family.js'
import type { Options } from './options.js'
import { jsonOutput, print } from './output.js'
import type { Prices } from './prices.js'
import { showProgress } from './progress.js'
import { sessionsOf, targetOf } from './target.js'
import { printableJson, say } from './words.js'

const PIECE_CHARACTERS = 64 << 10

export function printJson(options: Options, prices: Prices): void {
  const target = targetOf(options.path, options, prices)
  const sessions = sessionsOf(target)
  // With no path it is a list, however many sessions there are.
  const [only] = sessions
  if (only && options.path !== undefined && sessions.length === 1) {
    withLog(only, open => open.report(prices.table, jsonOutput))
    return print('\n')
  }
  let piece = '['
  for (const [place, session] of sessions.entries()) {
    showProgress(() => say(`Reading ${place} of ${sessions.length} logs`, `正在读取第 ${place} 份日志，共 ${sessions.length} 份`))
    const { path, modified, bytes, parent } = session
    const figures = target.shelf.figuresOf(session)
    const entry = figures && 'entry' in figures ? figures.entry : printableJson(JSON.stringify({ title: null, agent: null, project: null, summary: null, ...figures }))
    piece += `${place > 0 ? ',' : ''}${entry.slice(0, -1)},${printableJson(JSON.stringify({ path, modified, bytes, parent })).slice(1)}`
    if (piece.length < PIECE_CHARACTERS) continue
    print(piece)
    piece = ''
  }
  print(`${piece}]\n`)
  target.shelf.save(target.files)
}
