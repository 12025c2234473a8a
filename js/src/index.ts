import type { Comparison } from './comparison.js'
import { type Input, type Prices, pricesText, toBytes } from './input.js'
import type { Report } from './report.js'

export type { AlignedCall, Amount, Change, Comparison } from './comparison.js'
export type { Input, Prices } from './input.js'
export type { CallRow, Finding, Lane, Report, Row, Summary, Tally, Timing, Warning } from './report.js'
export type { Snapshot } from './snapshot.js'

export interface Options {
  /** They go before the built-in list prices. */
  prices?: Prices
}

type Engine = typeof import('./engine-wasm.js')

async function withEngine<Value>(
  options: Options | undefined,
  work: (engine: Engine, prices: InstanceType<Engine['PriceTable']>) => string,
): Promise<Value> {
  const table = options?.prices === undefined ? undefined : new TextEncoder().encode(pricesText(options.prices))
  const engine = await import('./engine-wasm.js')
  await engine.start()
  const prices = new engine.PriceTable(table)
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
  const bytes = { base: await toBytes(base), other: await toBytes(other) }
  return withEngine(options, (engine, prices) => {
    const held: { free(): void }[] = []
    function hold<Value extends { free(): void }>(value: Value): Value {
      held.push(value)
      return value
    }
    function read(side: keyof typeof bytes) {
      try {
        return hold(engine.ComparedRun.ofBytes(bytes[side], prices))
      } catch (cause) {
        throw new Error(`${side}: ${(cause as Error).message}`, { cause })
      }
    }
    try {
      return hold(new engine.Compared(read('base'), read('other'))).data()
    } finally {
      for (const value of held) value.free()
    }
  })
}
