// The package's main entry: `analyze` and `compare`.

import type { Comparison } from './comparison.js'
import type { OpenLog, PriceTable } from './engine-wasm.js'
import { useAndFree } from './free.js'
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

export interface CompareOptions extends Options {
  /** Leaves keys and passwords in the prompts and labels. Without it they are masked. */
  keepSecrets?: boolean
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
export async function compare(base: Input, other: Input, options?: CompareOptions): Promise<Comparison> {
  const bytes = { base: await toBytes(base), other: await toBytes(other) }
  return withEngine(options, (engine, prices) => {
    const readSide = (side: 'base' | 'other') => {
      const log = openLog(engine, side, bytes[side])
      if (!options?.keepSecrets) log.maskSecrets()
      return useAndFree(log, () => new engine.ComparedRun(log, prices))
    }
    return useAndFree(readSide('base'), baseRun => {
      const compared = useAndFree(readSide('other'), otherRun => new engine.Compared(baseRun, otherRun))
      return useAndFree(compared, () => compared.data())
    })
  })
}

function openLog(engine: Engine, side: 'base' | 'other', bytes: Uint8Array): OpenLog {
  try {
    return engine.OpenLog.ofBytes(bytes)
  } catch (cause) {
    throw new Error(`${side}: ${(cause as Error).message}`, { cause })
  }
}
