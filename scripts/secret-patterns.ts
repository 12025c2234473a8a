// Writes the shapes of providers' keys, from a checkout of gitleaks. Its arguments are that folder and its version.

import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import { jsonLines, withRawField } from './price-json.js'

const DATA_FILE = 'crates/core/src/secrets/data/gitleaks.json'

interface GitleaksRule {
  id: string
  regex?: string
  keywords?: string[]
  path?: string
}

/** What crates/core/src/secrets/tokens.rs reads. */
interface TokenShape {
  kind: string
  keywords: string[]
  regex: string
  lead?: number
  startsWord: boolean
  endsWord: boolean
}

/** These rules go by a name before the value, which Sublane's own rule for assignments does for every name. */
const BY_NAME = /^(\(\?i\))?\[\\w\.-\]\{0,50\}\?/
/** Sublane's own rules cover these, or they match only by a word somewhere near the key. */
const LEFT_OUT = [
  'curl-auth-header',
  'curl-auth-user',
  'facebook-access-token',
  'microsoft-teams-webhook',
  'openai-api-key',
  'private-key',
  'sidekiq-sensitive-url',
]
/** A pattern is tried where its keyword is. For these, the key begins so many bytes before it. */
const LEADS: Record<string, number> = {
  'azure-ad-client-secret': 4,
  'hashicorp-tf-api-token': 15,
  'maxmind-license-key': 36,
}
/** Keywords that stand in for ones that are too common, or that are no part of the key. */
const KEYWORDS: Record<string, string[]> = {
  'cloudflare-origin-ca-key': ['v1.0-'],
  'intra42-client-secret': ['s-s4t2'],
  jwt: ['eyj'],
  'sourcegraph-access-token': ['sgp_'],
  'vault-service-token': ['hvs.'],
}
/** gitleaks matches the characters around a key. Sublane checks them itself, since a log has others there than code. */
const WORD_START = /^(\(\?i\))?(?:\\b|\(\?:\^\|\[[^\]]*\]\))/
const WORD_END = /(?:\\b|\(\?:(?:\$\|)?\[[^\]]*\](?:\|\\\\\[nr\]|\|\$|\|\\b|\|\\z)*\))$/

function isUsed({ id, regex, path }: GitleaksRule): boolean {
  return regex !== undefined && path === undefined && !BY_NAME.test(regex) && !LEFT_OUT.includes(id)
}

function shapeOf({ id, regex = '', keywords = [] }: GitleaksRule): TokenShape {
  return {
    kind: id,
    keywords: KEYWORDS[id] ?? keywords,
    regex: regex.replace(WORD_START, '$1').replace(WORD_END, ''),
    lead: LEADS[id],
    startsWord: WORD_START.test(regex),
    endsWord: WORD_END.test(regex),
  }
}

const [folder, version] = process.argv.slice(2)
if (!folder || !version) throw new Error('Give the folder of a checkout of gitleaks, and its version.')
const config = parse(readFileSync(join(folder, 'config/gitleaks.toml'), 'utf8'))
const shapes = (config.rules as unknown as GitleaksRule[]).filter(isUsed).map(shapeOf)
// The notice is inside the data, so that every build carries it.
const notice = {
  source: `gitleaks ${version}: https://github.com/gitleaks/gitleaks`,
  licence: readFileSync(join(folder, 'LICENSE'), 'utf8'),
}
writeFileSync(DATA_FILE, `${withRawField(notice, 'shapes', `[\n${jsonLines(shapes)}]`)}\n`)
console.log(`Wrote ${shapes.length} shapes.`)
