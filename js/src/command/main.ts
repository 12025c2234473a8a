#!/usr/bin/env node
// The `sublane` command.

import { printComparison } from './compare.js'
import { reportFailure } from './errors.js'
import { exportLog } from './export.js'
import { HELP } from './help.js'
import { printJson } from './json.js'
import { type Action, type CommandOptions, readOptions } from './options.js'
import { print } from './output.js'
import { type LoadedPrices, readPrices } from './prices.js'
import { printProfile, printWorkTable } from './profile.js'
import { clearProgress } from './progress.js'
import { record } from './record/main.js'
import { printRow } from './row.js'
import { printHits } from './search.js'
import { serve } from './serve.js'
import { printSummaries } from './summary.js'

/** Filled in by scripts/bundle-command.ts. */
declare const VERSION: string

const ACTIONS: Record<Action, (options: CommandOptions, prices: LoadedPrices) => unknown> = {
  help: () => print(`${HELP}\n`),
  version: () => print(`${VERSION}\n`),
  compare: printComparison,
  summary: printSummaries,
  profile: printProfile,
  by: printWorkTable,
  row: printRow,
  search: printHits,
  json: printJson,
  export: exportLog,
  serve,
}

process.stderr.on('error', () => undefined)

async function runAction(args: string[]): Promise<void> {
  const options = readOptions(args)
  const prices = readPrices(options.pricesPath)
  await ACTIONS[options.action](options, prices)
  clearProgress()
}

try {
  const args = process.argv.slice(2)
  await (args[0] === 'record' ? record(args.slice(1)) : runAction(args))
} catch (error) {
  reportFailure(error)
}
