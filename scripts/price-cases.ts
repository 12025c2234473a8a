// Test cases that hold our sums to those of genai-prices: requests to a model, each with the library's price.

import { calcPrice } from '@pydantic/genai-prices'
import type { ConditionalPrice, ModelInfo, PriceVariant, Provider } from '@pydantic/genai-prices'
import { serviceTier, serviceTierVariants } from './price-variants.js'

const USUAL_INPUT_TOKENS = 3000
const CACHE_READ_TOKENS = 700
const CACHE_WRITE_TOKENS = 500
/** A part of the cache writes. */
const ONE_HOUR_WRITE_TOKENS = 200
const OUTPUT_TOKENS = 90
/** A part of the output. */
const REASONING_TOKENS = 40
const SIGNIFICANT_DIGITS = 12
/** Tried on a model whose name is matched by a pattern. */
const NAME_SUFFIXES = ['-20260115', '-2026-01-15', '-tts']

interface CaseRequest {
  /** Empty if the library is to tell the provider from the model's name. */
  providerId: string
  modelName: string
  time: string
  /** With those that are read from the cache or written to it. */
  inputTokens: number
  variant?: PriceVariant
}

function conditionalPrices({ prices }: ModelInfo): ConditionalPrice[] {
  return Array.isArray(prices) ? prices : [{ prices }]
}

/** Each moment at which the model's price changes, and the second before it. */
function timesAroundChanges(model: ModelInfo, date: string): string[] {
  const changes = conditionalPrices(model).flatMap(({ constraint }) => {
    if (!constraint) return []
    if (constraint.type === 'start_date') return [`${constraint.start_date}T00:00:00Z`]
    return [constraint.start_time, constraint.end_time].flatMap(time => [`2026-01-15T${time}`, `${date}T${time}`])
  })
  return changes.flatMap(change => {
    const secondBefore = new Date(Date.parse(change) - 1000)
    return [change, secondBefore.toISOString()]
  })
}

/** Counts of input tokens on each side of each count at which a rate changes. */
function sizesAroundTiers(model: ModelInfo): number[] {
  const prices = conditionalPrices(model).flatMap(entry => Object.values(entry.prices))
  const tiers = prices.flatMap(price => (typeof price === 'object' ? price.tiers : []))
  const starts = new Set(tiers.map(tier => tier.start))
  return [...starts].flatMap(start => [start, start + 1])
}

function libraryPrice({ providerId, modelName, time, inputTokens, variant }: CaseRequest): number | null {
  const usage = {
    input_tokens: inputTokens,
    cache_read_tokens: CACHE_READ_TOKENS,
    cache_write_tokens: CACHE_WRITE_TOKENS,
    cache_write_5m_tokens: CACHE_WRITE_TOKENS - ONE_HOUR_WRITE_TOKENS,
    cache_write_1h_tokens: ONE_HOUR_WRITE_TOKENS,
    output_tokens: OUTPUT_TOKENS,
    output_reasoning_tokens: REASONING_TOKENS,
  }
  const result = calcPrice(usage, modelName, {
    timestamp: new Date(time),
    priceContext: variant?.when ?? {},
    ...(providerId ? { providerId } : {}),
  })
  // The library counts tokens that have no price as free. To us their cost is unknown, as is that of a free model.
  const isPriced = result?.model_price.input_mtok !== undefined && result.model_price.output_mtok !== undefined
  if (isPriced && result.total_price > 0) return Number(result.total_price.toPrecision(SIGNIFICANT_DIGITS))
  return null
}

/** A case as the core's test reads it. */
function caseRow(request: CaseRequest): unknown[] {
  const { providerId, modelName, time, inputTokens, variant } = request
  const tier = variant ? serviceTier(variant) : ''
  const uncachedTokens = inputTokens - CACHE_READ_TOKENS - CACHE_WRITE_TOKENS
  const tokens = [
    uncachedTokens,
    CACHE_READ_TOKENS,
    CACHE_WRITE_TOKENS,
    ONE_HOUR_WRITE_TOKENS,
    OUTPUT_TOKENS,
    REASONING_TOKENS,
  ]
  return [providerId, modelName, time, tier, tokens, libraryPrice(request)]
}

/** A usual request, and then each variation of it that may change its price. */
function caseRequests(provider: Provider, model: ModelInfo, date: string): CaseRequest[] {
  const usual = {
    providerId: provider.id,
    modelName: model.id,
    time: `${date}T12:00:00Z`,
    inputTokens: USUAL_INPUT_TOKENS,
  }
  const requests: CaseRequest[] = [usual]
  if (provider.model_match && !model.id.includes('/')) {
    requests.push({ ...usual, providerId: '' })
  }
  const isMatchedByPattern = JSON.stringify(model.match).includes('"regex"')
  if (isMatchedByPattern) {
    requests.push(...NAME_SUFFIXES.map(suffix => ({ ...usual, modelName: model.id + suffix })))
  }
  const sizes = sizesAroundTiers(model)
  const lastSize = sizes.at(-1)
  for (const time of timesAroundChanges(model, date)) {
    requests.push({ ...usual, time })
    if (lastSize !== undefined) requests.push({ ...usual, time, inputTokens: lastSize })
  }
  requests.push(...sizes.map(inputTokens => ({ ...usual, inputTokens })))
  requests.push(...serviceTierVariants(model).map(variant => ({ ...usual, variant })))
  return requests
}

/** `date` is that of the prices. */
export function providerCases(provider: Provider, date: string): unknown[][] {
  const requests = provider.models.flatMap(model => caseRequests(provider, model, date))
  return requests.map(caseRow)
}
