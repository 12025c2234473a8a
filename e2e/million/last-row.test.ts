// A million rows are taller than any browser lets an element be, and each browser has its own limit.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { logFile } from '../../bench/logs.js'
import { MEMORY_CAP } from '../../bench/served-build.js'
import { launchChromium, launchFirefox } from '../support/puppeteer.js'
import { serve } from '../support/server.js'

const SUB_CALLS = 1_000_000
const LAST = `src/file-${SUB_CALLS}.ts`
const BROWSERS = { Chromium: () => launchChromium([MEMORY_CAP]), Firefox: launchFirefox }

/** Waits until a row lies wholly within the list. */
const inView = (page, text, selector = '[role=treeitem]') =>
  page.waitForFunction(
    (text, selector) => {
      const list = document.querySelector('[role=tree]').getBoundingClientRect()
      const row = [...document.querySelectorAll(selector)]
        .find(row => row.textContent.includes(text))
        ?.getBoundingClientRect()
      return row && row.top >= list.top - 1 && row.bottom <= list.bottom + 1
    },
    {},
    text,
    selector,
  )

const WAYS = {
  async 'the scroll bar'(page) {
    const bar = await page.$eval('[role=tree]', list => {
      const { right, top, bottom } = list.getBoundingClientRect()
      return { x: right - 6, top, bottom, width: list.offsetWidth - list.clientWidth }
    })
    assert.ok(bar.width > 6, 'there is a scroll bar to drag')
    await page.mouse.move(bar.x, bar.top + 22)
    await page.mouse.down()
    await page.mouse.move(bar.x, bar.bottom - 1, { steps: 8 })
    await page.mouse.up()
    await inView(page, LAST)
  },
  async 'the End key'(page) {
    await page.keyboard.press('End')
    await inView(page, LAST)
    await inView(page, '', '[role=treeitem][aria-selected=true]:last-of-type')
  },
  async search(page) {
    await page.type('[type=search]', LAST)
    await page.waitForFunction(() => /^1 (match|\/ 1)$/.test(document.querySelector('.sl-match-count')?.textContent), {
      timeout: 40_000,
    })
    await page.keyboard.press('Enter')
    await inView(page, LAST, '[role=treeitem][aria-selected=true]')
    await page.focus('[type=search]')
    await page.$eval('[type=search]', box => box.select())
    await page.keyboard.press('Backspace')
    await page.waitForFunction(() => !document.querySelector('.sl-match-count')?.textContent)
  },
}

for (const [name, launch] of Object.entries(BROWSERS)) {
  test(`${name} opens a million sub-calls`, { timeout: 600_000 }, async context => {
    const file = await logFile({ subCalls: SUB_CALLS, shape: 'many-turns' })
    const server = await serve(process.env.DIST || 'dist')
    context.after(() => server.close())
    const browser = await launch()
    context.after(() => browser.close())
    const page = await browser.newPage()
    const errors = []
    page.on('pageerror', error => errors.push(error.message))
    page.setDefaultTimeout(15_000)
    await page.goto(server.origin)
    await page.waitForSelector('.sl-badge')
    await (await page.$('input[type=file]')).uploadFile(file)
    await page.waitForSelector(`[aria-busy=false] [data-count=sub-calls][data-value="${SUB_CALLS}"], [role=alert]`, {
      timeout: 170_000,
    })
    assert.deepEqual(
      await page.$$eval('[role=alert], .sl-warnings', notices => notices.map(notice => notice.textContent)),
      [],
    )
    for (const [key, tab] of [
      ['1', 'Trajectory'],
      ['2', 'Waterfall'],
    ]) {
      for (const [way, reach] of Object.entries(WAYS)) {
        await context.test(`${tab}: ${way} reaches the last row`, async () => {
          await page.focus('[role=tree]')
          await page.keyboard.press(key)
          await page.waitForSelector(`.sl-${tab.toLowerCase()} [role=treeitem]`)
          await page.focus('[role=tree]')
          await page.keyboard.press('Home')
          await inView(page, 'src/file-1.ts')
          await reach(page)
        })
      }
    }
    assert.deepEqual(errors, [])
  })
}
