// Lists what a browser fetches for each entry, gzipped, and fails if any is over its limit.

import { gzipSync } from 'node:zlib'
import type { Browser, Page } from 'playwright-core'
import { launch } from '../e2e/support/browser.js'
import { serve } from '../e2e/support/server.js'
import { DOWNLOAD_LIMIT } from './download.js'

interface Entry {
  name: string
  /** In bytes. */
  limit: number
  folder: string
  /** A page that embeds the entry, unless the folder has its own. */
  host?: string
}

const VIEWS_LIMIT = 600_000

function hostOf(script: string, tags: string[]): string {
  const elements = tags.map(tag => `<${tag}></${tag}>`).join('')
  return `<!doctype html><script type="module" src="/${script}"></script>${elements}`
}

const ANALYZE_HOST = '<!doctype html><script type="module" src="/analyze.js"></script>'
const ANALYZE_SCRIPT = `import { analyze } from '/index.js'
await analyze({ nodes: [] })
document.body.append(Object.assign(document.createElement('p'), { role: 'tree', textContent: 'Done' }))`

const ENTRIES: Entry[] = [
  {
    name: 'The two views',
    limit: VIEWS_LIMIT,
    folder: 'js/dist',
    host: hostOf('views.js', ['sublane-trajectory', 'sublane-waterfall']),
  },
  { name: 'The element', limit: DOWNLOAD_LIMIT, folder: 'js/dist', host: hostOf('element.js', ['sublane-view']) },
  { name: 'analyze', limit: DOWNLOAD_LIMIT, folder: 'js/dist', host: ANALYZE_HOST },
  { name: 'The page', limit: DOWNLOAD_LIMIT, folder: process.argv[2] ?? 'dist' },
]

/** Gzipped bytes by path, of all that the page fetches until its rows are drawn. */
async function fetchedBy(page: Page, origin: string): Promise<Map<string, number>> {
  const addresses = new Set<string>()
  page.on('request', request => addresses.add(request.url()))
  await page.goto(origin)
  await page.getByRole('tree').first().waitFor()
  await page.waitForLoadState('networkidle')
  const sizes = new Map<string, number>()
  for (const address of addresses) {
    if (!address.startsWith(origin)) continue
    const response = await fetch(address)
    sizes.set(new URL(address).pathname, gzipSync(await response.arrayBuffer(), { level: 9 }).length)
  }
  return sizes
}

function printLine(bytes: number, name: string): void {
  console.log(`${bytes.toLocaleString('en').padStart(9)}  ${name}`)
}

async function check({ name, limit, folder, host }: Entry, browser: Browser): Promise<void> {
  const server = await serve(folder)
  server.files.set('/analyze.js', ANALYZE_SCRIPT)
  if (host) server.files.set('/index.html', host)
  const sizes = await fetchedBy(await browser.newPage(), server.origin).finally(server.close)
  let total = 0
  console.log(name)
  for (const [path, bytes] of sizes) {
    printLine(bytes, path)
    total += bytes
  }
  printLine(total, `bytes in all, gzipped, of at most ${limit.toLocaleString('en')}\n`)
  if (total > limit) {
    console.error(`${name}: over the limit.`)
    process.exitCode = 1
  }
}

const browser = await launch()
try {
  for (const entry of ENTRIES) await check(entry, browser)
} finally {
  await browser.close()
}
