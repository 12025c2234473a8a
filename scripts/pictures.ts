// Makes the pictures in docs/images from the built page, its sample and the recordings of real agents.

import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { BrowserContextOptions, Page } from 'playwright-core'
import { launch, openTab } from '../e2e/support/browser.js'
import { serve } from '../e2e/support/server.js'
import { Table } from '../e2e/support/table.js'
import { Viewer } from '../e2e/support/viewer.js'

interface Picture {
  /** Whether the table of the recordings is shown, in place of the sample. */
  isTable?: boolean
  keys: string[]
  button?: RegExp
  options?: BrowserContextOptions
}

const PICTURES: Record<string, Picture> = {
  waterfall: { keys: ['2', 'Home', 'j', 'j', 'j', 'Enter'] },
  profile: { keys: ['3'] },
  trajectory: { keys: [] },
  time: { keys: ['2', 's', 'Home', 't'], options: { colorScheme: 'dark' } },
  findings: { keys: ['t', 'w'] },
  tokens: { keys: ['u', 'w'], options: { colorScheme: 'dark' } },
  program: { keys: ['2', 'Home', 'j', 'Enter'], button: /^Line 5:/ },
  inspector: { keys: ['e'] },
  sessions: { isTable: true, keys: ['/', 'f', 'a', 'i', 'l'] },
  narrow: { keys: ['2'], options: { locale: 'zh-CN', viewport: { width: 360, height: 640 } } },
}

const KEY_DELAY_MS = 50
const SEARCH_WAIT_MS = 1000
const SCREENSHOT_WAIT_MS = 300

const inRoot = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url))

/** Brings the page to the state that the picture shows. */
async function arrange(page: Page, { isTable, keys, button }: Picture, logFolder: string): Promise<void> {
  await page.goto('/')
  await page.locator('.sl-cause').waitFor()
  const table = new Table(page)
  if (isTable) {
    await new Viewer(page).drop(logFolder)
    await table.filled()
  }
  for (const key of keys) {
    await page.keyboard.press(key, { delay: KEY_DELAY_MS })
  }
  if (isTable) {
    await page.waitForTimeout(SEARCH_WAIT_MS)
    await table.filled()
  }
  if (button) await page.getByRole('button', { name: button }).click()
  await page.locator('h1').click()
  await page.waitForTimeout(SCREENSHOT_WAIT_MS)
}

const [server, browser] = await Promise.all([serve(inRoot('dist')), launch()])
const temporaryFolder = mkdtempSync(join(tmpdir(), 'recordings-'))
const logFolder = join(temporaryFolder, 'logs')
cpSync(inRoot('tests/agents/recordings'), logFolder, {
  recursive: true,
  filter: path => !path.endsWith('truth.json'),
})
for (const [name, picture] of Object.entries(PICTURES)) {
  const { page, problems } = await openTab(browser, server.origin, {
    viewport: { width: 1280, height: 780 },
    deviceScaleFactor: 1.5,
    ...picture.options,
  })
  await arrange(page, picture, logFolder)
  await page.screenshot({ path: inRoot(`docs/images/${name}.png`), animations: 'disabled' })
  if (problems.length > 0) throw new Error(problems.join('\n'))
}
await browser.close()
server.close()
rmSync(temporaryFolder, { recursive: true })
