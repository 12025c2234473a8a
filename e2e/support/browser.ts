// Chromium, and tabs that record everything that went wrong in them.

import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core'

export function launch(flags: string[] = []): Promise<Browser> {
  const executablePath = (process.env.PATH ?? '')
    .split(delimiter)
    .map(folder => join(folder, 'chromium'))
    .find(existsSync)
  if (!executablePath)
    throw new Error('There is no chromium on the PATH. Run the tests through make, which sets it up.')
  // Playwright itself turns off background networking, updates and sync.
  return chromium.launch({ executablePath, args: ['--disable-quic', ...flags] })
}

export interface Tab {
  page: Page
  /** Console errors, uncaught errors, policy violations, and requests that left the origin. */
  problems: string[]
}

export async function openTab(browser: Browser, origin: string, options: BrowserContextOptions = {}): Promise<Tab> {
  const permissions = ['clipboard-read', 'clipboard-write']
  const page = await browser.newPage({
    baseURL: origin,
    locale: 'en-US',
    viewport: { width: 1280, height: 900 },
    permissions,
    ...options,
  })
  const problems: string[] = []
  page.setDefaultTimeout(20_000)
  page.on('console', message => message.type() === 'error' && problems.push(`console: ${message.text()}`))
  page.on('pageerror', error => problems.push(`uncaught: ${error.stack ?? error.message}`))
  page.on('crash', () => problems.push('the tab crashed'))
  page.on('request', request => {
    const url = new URL(request.url())
    if (url.protocol !== 'data:' && url.origin !== origin) problems.push(`request: ${url}`)
  })
  await page.addInitScript(() =>
    addEventListener('securitypolicyviolation', event =>
      console.error(`policy violation: ${event.violatedDirective} blocked ${event.blockedURI}`),
    ),
  )
  return { page, problems }
}
