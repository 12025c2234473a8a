#!/usr/bin/env node
// The `sublane` command.

import { printComparison } from './compare.js'
import { exportLog } from './export.js'
import { printJson } from './json.js'
import { HELP, Misuse, type Options, readOptions } from './options.js'
import { print } from './output.js'
import { type Prices, readPrices } from './prices.js'
import { clearProgress } from './progress.js'
import { printHits } from './search.js'
import { serve } from './serve.js'
import { printSummary } from './summary.js'
import { Refusal, warn } from './words.js'

/** Filled in by scripts/bundle-command.ts. */
declare const VERSION: string

const ACTIONS: Record<Options['action'], (options: Options, prices: Prices) => unknown> = {
  help: () => print(`${HELP}\n`),
  version: () => print(`${VERSION}\n`),
  compare: printComparison,
  summary: printSummary,
  search: printHits,
  json: printJson,
  export: exportLog,
  serve,
}

process.stderr.on('error', () => undefined)

try {
  const options = readOptions(process.argv.slice(2))
  await ACTIONS[options.action](options, readPrices(options.prices))
  clearProgress()
} catch (error) {
  if (!(error instanceof Refusal)) throw error
  warn(error.message)
  process.exitCode = error instanceof Misuse ? 2 : 1
}
