// Chromium, and tabs that record everything that went wrong in them.

import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core'
import { findProgram } from './programs.js'

const ACTION_TIMEOUT_MS = 20_000

export function launch(flags: string[] = []): Promise<Browser> {
  const executablePath = findProgram('chromium')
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
    timezoneId: 'UTC',
    viewport: { width: 1280, height: 900 },
    permissions,
    ...options,
  })
  const problems: string[] = []
  page.setDefaultTimeout(ACTION_TIMEOUT_MS)
  page.on('console', message => {
    if (message.type() === 'error') problems.push(`console: ${message.text()}`)
  })
  page.on('pageerror', error => problems.push(`uncaught: ${error.stack ?? error.message}`))
  page.on('crash', () => problems.push('the tab crashed'))
  page.on('request', request => {
    const url = new URL(request.url())
    if (url.protocol !== 'data:' && url.origin !== origin) problems.push(`request: ${url}`)
  })
  await page.addInitScript(() => {
    addEventListener('securitypolicyviolation', event => {
      console.error(`policy violation: ${event.violatedDirective} blocked ${event.blockedURI}`)
    })
  })
  return { page, problems }
}
