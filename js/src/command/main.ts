#!/usr/bin/env node
// The `sublane` command.

import { exportLog } from './export.js'
import { titleOf, withLog } from './family.js'
import { dshSessions, findLogs, type Log } from './find.js'
import { HELP, Misuse, type Options, readOptions } from './options.js'
import { jsonOutput, print } from './output.js'
import { readPrices } from './prices.js'
import { serve } from './serve.js'
import { printableJson, Refusal, warn } from './words.js'

/** Filled in by scripts/bundle-command.ts. */
declare const VERSION: string

/** One log, or a list. With no path it is always a list, however many sessions there are. */
function targetOf({ path }: Options): Log | Log[] {
  const logs = findLogs(path ?? dshSessions())
  return path !== undefined && logs.length === 1 ? logs[0] : logs
}

function printJson(target: Log | Log[], options: Options): void {
  const { table } = readPrices(options.prices)
  const listed = (logs: Log[]) => JSON.stringify(logs.map(log => ({ title: titleOf(log), ...log })))
  if (Array.isArray(target)) print(printableJson(listed(target)))
  else withLog(target, open => open.report(table, jsonOutput))
  print('\n')
}

const ACTIONS: Record<Options['action'], (options: Options) => unknown> = {
  help: () => print(`${HELP}\n`),
  version: () => print(`${VERSION}\n`),
  json: options => printJson(targetOf(options), options),
  export: options => exportLog(targetOf(options), options),
  serve: options => serve(targetOf(options), options),
}

process.stderr.on('error', () => undefined)

try {
  const options = readOptions(process.argv.slice(2))
  await ACTIONS[options.action](options)
} catch (error) {
  if (!(error instanceof Refusal)) throw error
  warn(error.message)
  process.exitCode = error instanceof Misuse ? 2 : 1
}
