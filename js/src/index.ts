// The package's main entry: `analyze` and `compare`.

import type { Comparison } from './comparison.js'
import type { ComparedRun, PriceTable } from './engine-wasm.js'
import { type Input, type Prices, pricesText, toBytes } from './input.js'
import type { Report } from './report.js'

export type { AlignedCall, Amount, Change, Comparison } from './comparison.js'
export type { Input, Prices } from './input.js'
export type { CallRow, Finding, Lane, Report, Row, Summary, Tally, Timing, Warning } from './report.js'
export type { Snapshot } from './snapshot.js'

export interface Options {
  /** Prices that go before the built-in list prices. */
  prices?: Prices
}

type Engine = typeof import('./engine-wasm.js')

/** Starts the engine, and parses the JSON that `work` returns. */
async function withEngine<Value>(
  options: Options | undefined,
  work: (engine: Engine, prices: PriceTable) => string,
): Promise<Value> {
  const ownPrices = options?.prices
  const ownPricesJson = ownPrices === undefined ? undefined : new TextEncoder().encode(pricesText(ownPrices))
  const engine = await import('./engine-wasm.js')
  await engine.start()
  const prices = new engine.PriceTable(ownPricesJson)
  try {
    return JSON.parse(work(engine, prices)) as Value
  } finally {
    prices.free()
  }
}

/**
 * Reads a log, an archive or a snapshot, and reports its rows, lanes, findings, summary and warnings. It needs no DOM.
 *
 * Rejects with an `Error` that names the cause if nothing can be read or the input is over a limit.
 */
export function analyze(input: Input, options: Options | undefined): Promise<Report> // eslint-disable-line @typescript-eslint/unified-signatures
// The last signature is the one that `inputs.map(analyze)` is checked against.
export function analyze(input: Input): Promise<Report>
export async function analyze(input: Input, options?: Options): Promise<Report> {
  const bytes = await toBytes(input)
  return withEngine(options, (engine, prices) => engine.analyze(bytes, prices))
}

/**
 * Compares two runs: the change from `base` to `other` in time, tokens, cost and failures, and their calls side by side.
 *
 * Rejects as `analyze` does, and says which of the two could not be read.
 */
export async function compare(base: Input, other: Input, options?: Options): Promise<Comparison> {
  const baseBytes = await toBytes(base)
  const otherBytes = await toBytes(other)
  return withEngine(options, (engine, prices) => compareBytes(engine, baseBytes, otherBytes, prices))
}

function compareBytes(engine: Engine, base: Uint8Array, other: Uint8Array, prices: PriceTable): string {
  const toFree: { free(): void }[] = []
  try {
    const baseRun = readRun(engine, 'base', base, prices)
    toFree.push(baseRun)
    const otherRun = readRun(engine, 'other', other, prices)
    toFree.push(otherRun)
    const compared = new engine.Compared(baseRun, otherRun)
    toFree.push(compared)
    return compared.data()
  } finally {
    for (const value of toFree) value.free()
  }
}

function readRun(engine: Engine, side: 'base' | 'other', bytes: Uint8Array, prices: PriceTable): ComparedRun {
  try {
    return engine.ComparedRun.ofBytes(bytes, prices)
  } catch (cause) {
    throw new Error(`${side}: ${(cause as Error).message}`, { cause })
  }
}
