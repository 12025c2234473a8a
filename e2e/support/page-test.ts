// Tests of the built page. Each gets a tab and a server of its own, and fails if anything went wrong in the tab.

import assert from 'node:assert/strict'
import { after, test, type TestContext } from 'node:test'
import { fileURLToPath } from 'node:url'
import type { Browser, BrowserContextOptions } from 'playwright-core'
import { launch, openTab } from './browser.js'
import { serve, type Server } from './server.js'
import { Viewer } from './viewer.js'

interface PageTestOptions {
  skip?: string | false
  tab?: BrowserContextOptions
  /** Problems that the test causes on purpose, such as the browser's own complaint about a 404. */
  allow?: RegExp
}

type PageTestBody = (tools: { viewer: Viewer; server: Server; context: TestContext }) => Promise<void>

const TEST_TIMEOUT_MS = 120_000

const dist = process.env.DIST || fileURLToPath(new URL('../../dist', import.meta.url))
/** The tests of one file share a browser, which the first of them launches. */
let sharedBrowser: Promise<Browser> | undefined

after(async () => {
  const browser = await sharedBrowser
  await browser?.close()
})

export function pageTest(name: string, body: PageTestBody, { skip, tab, allow }: PageTestOptions = {}): void {
  test(name, { skip, timeout: TEST_TIMEOUT_MS }, async context => {
    const server = await serve(dist)
    context.after(() => server.close())
    sharedBrowser ??= launch()
    const { page, problems } = await openTab(await sharedBrowser, server.origin, tab)
    context.after(() => page.close())
    try {
      await body({ viewer: new Viewer(page), server, context })
    } catch (error) {
      // A panic shows first as a wait that ran out, so give its cause too.
      for (const problem of problems) {
        context.diagnostic(problem)
      }
      throw error
    }
    const unexpected = problems.filter(problem => !allow?.test(problem))
    assert.deepEqual(unexpected, [])
  })
}
