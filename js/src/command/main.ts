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
import { printRow } from './row.js'
import { printHits } from './search.js'
import { printSummaries } from './summary.js'
import { warn } from './terminal.js'
import { setUpWorkers } from './workers/jobs.js'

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
  // Node's HTTP takes some milliseconds to load.
  serve: async (options, prices) => (await import('./serve.js')).serve(options, prices),
}

process.stderr.on('error', () => undefined)

async function runAction(args: string[]): Promise<void> {
  const options = readOptions(args)
  const prices = readPrices(options.pricesPath)
  // A printed result names such a session itself. A served row may have been worked out before.
  setUpWorkers({ prices: prices.content, onLoss: options.action === 'serve' ? warn : undefined })
  await ACTIONS[options.action](options, prices)
  clearProgress()
}

async function runRecorder(args: string[]): Promise<void> {
  const { record } = await import('./record/main.js')
  await record(args)
}

const args = process.argv.slice(2)
const running = args[0] === 'record' ? runRecorder(args.slice(1)) : runAction(args)
running.catch(reportFailure)
