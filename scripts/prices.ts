// Writes the built-in prices from the installed genai-prices and a second list, and the cases that hold our sums to the library's.

import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { calcPrice, waitForUpdate } from '@pydantic/genai-prices'
import type { ConditionalPrice, ModelInfo, ModelPrice, PriceVariant, Provider } from '@pydantic/genai-prices'
import { secondList } from './second-price-list.js'

const PACKAGE = '@pydantic/genai-prices'
const DATA = 'crates/core/src/derive/cost/data'
const CASES = 'crates/core/src/tests/cost_cases.json'
const COUNTED =
  /^(input|output|output_reasoning|cache_read|cache_write(_5m|_1h)?)_mtok$|^(requests|web_searches)_kcount$/
const TIERS = ['fast', 'priority', 'flex', 'batch']

/** Uncached input, cache reads, cache writes, their one-hour part, output, and its reasoning part. */
type Tokens = [number, number, number, number, number, number]

const installed = (file: string) => readFileSync(`node_modules/${PACKAGE}/${file}`, 'utf8')
const lines = (items: unknown[]) => items.map(item => JSON.stringify(item)).join(',\n')
const entries = ({ prices }: ModelInfo): ConditionalPrice[] => (Array.isArray(prices) ? prices : [{ prices }])
const counted = (prices: ModelPrice) => Object.fromEntries(Object.entries(prices).filter(([key]) => COUNTED.test(key)))

/** The variants for a tier of service that a log can name. */
function tierVariants(model: ModelInfo): PriceVariant[] {
  return (model.price_variants ?? []).filter(variant => TIERS.includes(tierOf(variant)))
}

function tierOf({ when }: PriceVariant): string {
  return when.service_tier ?? when.processing ?? ''
}

function published(version: string): string {
  const times = JSON.parse(execFileSync('npm', ['view', PACKAGE, 'time', '--json'], { encoding: 'utf8' })) as Record<
    string,
    string
  >
  const time = times[version]
  if (!time) throw new Error(`The registry gives no date for ${PACKAGE} ${version}.`)
  return time.slice(0, 10)
}

/** Only what pricing reads, a model to a line. */
function trimmed({ id, provider_match, model_match, fallback_model_providers, models }: Provider): string {
  const head = JSON.stringify({ id, provider_match, model_match, fallback_model_providers }).slice(0, -1)
  const withCounted = (entry: ConditionalPrice) => ({ ...entry, prices: counted(entry.prices) })
  const kept = models.map(model => ({
    match: model.match,
    prices: Array.isArray(model.prices) ? model.prices.map(withCounted) : counted(model.prices),
    price_variants: tierVariants(model).length > 0 ? tierVariants(model).map(withCounted) : undefined,
  }))
  return `${head},"models":[\n${lines(kept)}]}`
}

/** Each moment at which the model's price changes, and the second before it. */
function moments(model: ModelInfo, date: string): string[] {
  const changes = entries(model).flatMap(({ constraint }) => {
    if (!constraint) return []
    if (constraint.type === 'start_date') return [`${constraint.start_date}T00:00:00Z`]
    return [constraint.start_time, constraint.end_time].flatMap(time => [`2026-01-15T${time}`, `${date}T${time}`])
  })
  return changes.flatMap(change => [change, new Date(Date.parse(change) - 1000).toISOString()])
}

/** Inputs on each side of each tier's start. */
function sizes(model: ModelInfo): number[] {
  const prices = entries(model).flatMap(entry => Object.values(entry.prices))
  const starts = prices.flatMap(price => (typeof price === 'object' ? price.tiers.map(tier => tier.start) : []))
  return [...new Set(starts)].flatMap(start => [start, start + 1])
}

const tokensOf = (size: number): Tokens => [size - 1200, 700, 500, 200, 90, 40]

function libraryPrice(provider: string, model: string, time: string, tokens: Tokens, variant?: PriceVariant) {
  const [input, read, write, hour, output, reasoning] = tokens
  const usage = {
    input_tokens: input + read + write,
    cache_read_tokens: read,
    cache_write_tokens: write,
    cache_write_5m_tokens: write - hour,
    cache_write_1h_tokens: hour,
    output_tokens: output,
    output_reasoning_tokens: reasoning,
  }
  const result = calcPrice(usage, model, {
    timestamp: new Date(time),
    priceContext: variant?.when ?? {},
    ...(provider && { providerId: provider }),
  })
  // The library counts tokens that have no price as free. To us their cost is unknown, as is that of a free model.
  const isPriced = result?.model_price.input_mtok !== undefined && result.model_price.output_mtok !== undefined
  return isPriced && result.total_price > 0 ? Number(result.total_price.toPrecision(12)) : null
}

function cases(provider: Provider, model: ModelInfo, date: string) {
  const usual = { seller: provider.id, name: model.id, time: `${date}T12:00:00Z`, size: 3000 }
  const isDated = JSON.stringify(model.match).includes('"regex"')
  const variations = [
    {},
    ...(provider.model_match && !model.id.includes('/') ? [{ seller: '' }] : []),
    ...(isDated ? ['-20260115', '-2026-01-15', '-tts'].map(end => ({ name: model.id + end })) : []),
    ...moments(model, date).flatMap(time => [usual.size, ...sizes(model).slice(-1)].map(size => ({ time, size }))),
    ...sizes(model).map(size => ({ size })),
  ]
  const standard = variations.map(variation => {
    const { seller, name, time, size } = { ...usual, ...variation }
    return [seller, name, time, '', tokensOf(size), libraryPrice(seller, name, time, tokensOf(size))]
  })
  const tiered = tierVariants(model).map(variant => {
    const { seller, name, time, size } = usual
    return [
      seller,
      name,
      time,
      tierOf(variant),
      tokensOf(size),
      libraryPrice(seller, name, time, tokensOf(size), variant),
    ]
  })
  return [...standard, ...tiered]
}

const providers = await waitForUpdate()
if (!providers) throw new Error(`${PACKAGE} holds no data.`)
const { version } = JSON.parse(installed('package.json')) as { version: string }
const date = published(version)
// The notice is inside the data, so that every build carries it.
const notice = {
  source: `genai-prices ${version}, by Pydantic: https://github.com/pydantic/genai-prices`,
  licence: installed('LICENSE'),
}
const all = providers.flatMap(provider => provider.models.flatMap(model => cases(provider, model, date)))

writeFileSync(`${DATA}/date.txt`, `${date}\n`)
writeFileSync(
  `${DATA}/prices.json`,
  `${JSON.stringify(notice).slice(0, -1)},"providers":[\n${providers.map(trimmed).join(',\n')}]}\n`,
)
writeFileSync(`${DATA}/second-list.json`, secondList())
writeFileSync(CASES, `[\n${lines(all)}\n]\n`)
console.log(`Wrote the prices of ${date}, and ${all.length} cases.`)
