// Writes the built-in prices, from the installed genai-prices and a second list, and the cases that test our sums.

import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { waitForUpdate } from '@pydantic/genai-prices'
import type { ConditionalPrice, ModelInfo, ModelPrice, Provider } from '@pydantic/genai-prices'
import { providerCases } from './price-cases.js'
import { jsonLines, withRawField } from './price-json.js'
import { serviceTierVariants } from './price-variants.js'
import { secondList } from './second-price-list.js'

const PACKAGE = '@pydantic/genai-prices'
const DATA_FOLDER = 'crates/core/src/derive/cost/data'
const CASES_FILE = 'crates/core/src/tests/cost_cases.json'
/** The names of the rates that Sublane's pricing reads. */
const USED_RATE =
  /^(input|output|output_reasoning|cache_read|cache_write(_5m|_1h)?)_mtok$|^(requests|web_searches)_kcount$/

const readPackageFile = (name: string) => readFileSync(`node_modules/${PACKAGE}/${name}`, 'utf8')

function publicationDate(version: string): string {
  const json = execFileSync('npm', ['view', PACKAGE, 'time', '--json'], { encoding: 'utf8' })
  const timeByVersion = JSON.parse(json) as Record<string, string>
  const time = timeByVersion[version]
  if (!time) throw new Error(`The registry gives no date for ${PACKAGE} ${version}.`)
  return time.slice(0, 'YYYY-MM-DD'.length)
}

function usedRates(prices: ModelPrice): object {
  const entries = Object.entries(prices).filter(([name]) => USED_RATE.test(name))
  return Object.fromEntries(entries)
}

function withUsedRates(entry: ConditionalPrice): object {
  return { ...entry, prices: usedRates(entry.prices) }
}

function trimModel(model: ModelInfo): object {
  const variants = serviceTierVariants(model)
  return {
    match: model.match,
    prices: Array.isArray(model.prices) ? model.prices.map(withUsedRates) : usedRates(model.prices),
    price_variants: variants.length > 0 ? variants.map(withUsedRates) : undefined,
  }
}

/** Only what pricing reads, a model to a line. */
function providerJson({ id, provider_match, model_match, fallback_model_providers, models }: Provider): string {
  const modelsJson = `[\n${jsonLines(models.map(trimModel))}]`
  return withRawField({ id, provider_match, model_match, fallback_model_providers }, 'models', modelsJson)
}

const providers = await waitForUpdate()
if (!providers) throw new Error(`${PACKAGE} holds no data.`)
const { version } = JSON.parse(readPackageFile('package.json')) as { version: string }
const date = publicationDate(version)
// The notice is inside the data, so that every build carries it.
const notice = {
  source: `genai-prices ${version}, by Pydantic: https://github.com/pydantic/genai-prices`,
  licence: readPackageFile('LICENSE'),
}
const cases = providers.flatMap(provider => providerCases(provider, date))
const providersJson = `[\n${providers.map(providerJson).join(',\n')}]`

writeFileSync(`${DATA_FOLDER}/date.txt`, `${date}\n`)
writeFileSync(`${DATA_FOLDER}/prices.json`, `${withRawField(notice, 'providers', providersJson)}\n`)
writeFileSync(`${DATA_FOLDER}/second-list.json`, secondList())
writeFileSync(CASES_FILE, `[\n${jsonLines(cases)}\n]\n`)
console.log(`Wrote the prices of ${date}, and ${cases.length} cases.`)
