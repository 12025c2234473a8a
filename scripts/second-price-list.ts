// The prices that genai-prices lacks, from the list of models in pi-ai.

import { execFileSync } from 'node:child_process'
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { calcPrice, findProvider } from '@pydantic/genai-prices'
import { withRawField } from './price-json.js'

/** Only data is used, so the package is fetched here, and not installed with all that it depends on. */
const PACKAGE = '@earendil-works/pi-ai@1.11.0'
const DATA = 'package/dist/providers/data'

/** Dollars for a million tokens. */
interface Rates {
  input: number
  output: number
  cacheRead: number
  cacheWrite: number
}

interface Model {
  id: string
  provider: string
  type: string
  cost: Rates & { tiers?: (Rates & { inputTokensAbove: number })[] }
}

/** A data file of pi-ai: models by protocol, and then by id. */
type ModelFile = Record<string, Record<string, Model>>

function readJson<Value>(path: string): Value {
  return JSON.parse(readFileSync(path, 'utf8')) as Value
}

function fetchPackage(folder: string): void {
  const archive = execFileSync('npm', ['pack', PACKAGE, '--silent'], { cwd: folder, encoding: 'utf8' }).trim()
  execFileSync('tar', ['-xzf', archive], { cwd: folder })
}

function chatModels(folder: string): Model[] {
  const files = readdirSync(join(folder, DATA)).filter(name => name.endsWith('.json') && !name.startsWith('.'))
  return files.sort().flatMap(name => {
    const byProtocol = readJson<ModelFile>(join(folder, DATA, name))
    const models = Object.values(byProtocol).flatMap(byId => Object.values(byId))
    return models.filter(model => model.type === 'chat')
  })
}

function isMissingFromFirstList({ id, provider, cost }: Model): boolean {
  const hasPrice = cost.input > 0 && cost.output > 0
  return hasPrice && calcPrice({ input_tokens: 1 }, id, { providerId: provider }) === null
}

/** One rate in the form of genai-prices. A rate of 0 means that the kind has none of its own. */
function rate({ cost }: Model, pick: (rates: Rates) => number) {
  const base = pick(cost)
  if (base === 0) return undefined
  if (!cost.tiers) return base
  return { base, tiers: cost.tiers.map(tier => ({ start: tier.inputTokensAbove, price: pick(tier) })) }
}

function prices(model: Model) {
  // Anthropic charges twice the input's rate for what is kept in the cache for an hour.
  const hasHourlyCache = model.id.includes('claude') && model.cost.cacheWrite > 0
  return {
    input_mtok: rate(model, rates => rates.input),
    cache_read_mtok: rate(model, rates => rates.cacheRead),
    cache_write_mtok: rate(model, rates => rates.cacheWrite),
    cache_write_1h_mtok: hasHourlyCache ? rate(model, rates => 2 * rates.input) : undefined,
    output_mtok: rate(model, rates => rates.output),
  }
}

/**
 * Models by `provider/model`. If two of pi-ai's providers map to one id of genai-prices, the one that has that id wins.
 */
function byName(all: Model[]): Map<string, Model> {
  const providerId = ({ provider }: Model) => findProvider({ providerId: provider })?.id ?? provider
  const renamed = all.filter(model => providerId(model) !== model.provider)
  const others = all.filter(model => providerId(model) === model.provider)
  const models = new Map<string, Model>()
  for (const model of [...renamed, ...others]) {
    models.set(`${providerId(model)}/${model.id}`.toLowerCase(), model)
  }
  return models
}

/** The file's text: the notice, and a model to a line, by `provider/model`. */
export function secondList(): string {
  const folder = mkdtempSync(join(tmpdir(), 'sublane-prices-'))
  try {
    fetchPackage(folder)
    const { author, license } = readJson<{ author: string; license: string }>(join(folder, 'package/package.json'))
    const notice = {
      source: `${PACKAGE}: https://github.com/earendil-works/pi`,
      licence: `${license} licence. Copyright (c) ${author}.`,
    }
    const models = byName(chatModels(folder).filter(isMissingFromFirstList))
    const lines = [...models].map(([name, model]) => `${JSON.stringify(name)}:${JSON.stringify(prices(model))}`)
    const modelsJson = `{\n${lines.sort().join(',\n')}}`
    return `${withRawField(notice, 'models', modelsJson)}\n`
  } finally {
    rmSync(folder, { recursive: true })
  }
}
