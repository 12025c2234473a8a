// Tests of the built page. Each gets a tab and a server of its own, and fails if anything went wrong in the tab.

import assert from 'node:assert/strict'
import { after, test, type TestContext } from 'node:test'
import { fileURLToPath } from 'node:url'
import type { Browser, BrowserContextOptions } from 'playwright-core'
import { launch, openTab } from './browser.js'
import { serve, type Server } from './server.js'
import { Viewer } from './viewer.js'

interface Options {
  skip?: string | false
  tab?: BrowserContextOptions
  /** Problems that the test causes on purpose, such as the browser's own complaint about a 404. */
  allow?: RegExp
}

type Body = (tools: { viewer: Viewer; server: Server; context: TestContext }) => Promise<void>

const dist = process.env.DIST || fileURLToPath(new URL('../../dist', import.meta.url))
let browser: Promise<Browser> | undefined
after(async () => (await browser)?.close())

export function pageTest(name: string, body: Body, { skip, tab, allow }: Options = {}): void {
  test(name, { skip, timeout: 120_000 }, async context => {
    const server = await serve(dist)
    context.after(() => server.close())
    const { page, problems } = await openTab(await (browser ??= launch()), server.origin, tab)
    context.after(() => page.close())
    try {
      await body({ viewer: new Viewer(page), server, context })
    } catch (error) {
      // A panic shows first as a wait that ran out, so give its cause too.
      for (const problem of problems) context.diagnostic(problem)
      throw error
    }
    assert.deepEqual(
      problems.filter(problem => !allow?.test(problem)),
      [],
    )
  })
}
