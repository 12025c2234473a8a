#!/usr/bin/env node
// The `sublane` command.

import { exportLog } from './export.js'
import { titleOf, withLog } from './family.js'
import { dshSessions, findLogs, type Log } from './find.js'
import { HELP, Misuse, type Options, readOptions } from './options.js'
import { serve } from './serve.js'
import { causeOf, codeOf, printableJson, Refusal, warn } from './words.js'

/** Filled in by scripts/bundle-command.ts. */
declare const VERSION: string

const print = (text: string) => void process.stdout.write(`${text}\n`)

/** One log, or a list. With no path it is always a list, however many sessions there are. */
function targetOf({ path }: Options): Log | Log[] {
  const logs = findLogs(path ?? dshSessions())
  return path !== undefined && logs.length === 1 ? logs[0] : logs
}

function printJson(target: Log | Log[]): void {
  const listed = (logs: Log[]) => JSON.stringify(logs.map(log => ({ title: titleOf(log), ...log })))
  print(printableJson(Array.isArray(target) ? listed(target) : withLog(target, open => open.report())))
}

const ACTIONS: Record<Options['action'], (options: Options) => unknown> = {
  help: () => print(HELP),
  version: () => print(VERSION),
  json: options => printJson(targetOf(options)),
  export: options => exportLog(targetOf(options), options),
  serve: options => serve(targetOf(options), options),
}

process.stderr.on('error', () => undefined)
process.stdout.on('error', error => {
  // The reader has all that it wanted, as with `| head`.
  if (codeOf(error) === 'EPIPE') return
  warn(`stdout: ${causeOf(error)}`)
  process.exit(1)
})

try {
  const options = readOptions(process.argv.slice(2))
  await ACTIONS[options.action](options)
} catch (error) {
  if (!(error instanceof Refusal)) throw error
  warn(error.message)
  process.exitCode = error instanceof Misuse ? 2 : 1
}
