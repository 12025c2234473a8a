import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { LiveLog } from './support/live-log.js'
import { threeSubCalls } from './support/logs.js'
import { zstd } from './support/packing.js'
import { launchFirefox } from './support/puppeteer.js'
import { serve } from './support/server.js'
import { writeFolder } from './support/sessions.js'

test(
  'Firefox opens a zstd log, and shows both tabs, the inspector and a search',
  { timeout: 120_000 },
  async context => {
    const server = await serve(fileURLToPath(new URL('../dist', import.meta.url)))
    context.after(() => server.close())
    const browser = await launchFirefox()
    context.after(() => browser.close())
    const page = await browser.newPage()
    const problems = []
    page.on('pageerror', error => problems.push(error.message))
    page.on('console', message => message.type() === 'error' && problems.push(message.text()))
    const texts = selector => page.$$eval(selector, found => found.map(element => element.textContent))
    const shown = (selector, text) =>
      page.waitForFunction(
        (selector, text) => document.querySelector(selector)?.textContent.includes(text),
        {},
        selector,
        text,
      )

    await page.goto(server.origin)
    await page.waitForSelector('.sl-badge')
    const folder = writeFolder(context, { 'session.jsonl.zstd': zstd(threeSubCalls('My own prompt')) })
    await (await page.$('input[type=file]')).uploadFile(join(folder, 'session.jsonl.zstd'))
    await shown('[aria-busy=false] [role=tree]', 'My own prompt')
    assert.deepEqual(await texts('[data-kind=subtool] .sl-name'), ['bash', 'read', 'grep'])
    assert.deepEqual(await texts('[data-kind=subtool] .sl-duration'), ['+0.8s', '+0.8s', '+0.8s'])

    await page.click('[data-kind=subtool]')
    await shown('.sl-panel .sl-subject', 'bash')
    assert.deepEqual(await texts('.sl-panel .sl-value'), ['n: 1', 'ok'])

    await page.click('[role=tab][aria-selected=false]')
    await page.waitForSelector('[data-subspan] svg [data-timing]')
    const bars = await page.$$eval('[data-subspan] svg [data-timing]', bars =>
      bars.map(bar => bar.getBoundingClientRect().toJSON()),
    )
    assert.equal(bars.length, 3)
    for (const [place, bar] of bars.entries()) {
      assert.ok(bar.width > 50 && Math.abs(bar.left - bars[0].left - place * bar.width) < 4, JSON.stringify(bars))
    }

    await page.type('[type=search]', 'grep')
    await shown('.sl-match-count', '1 match')
    await page.keyboard.press('Enter')
    await shown('[role=treeitem][aria-selected=true]', 'grep')
    assert.deepEqual([...problems, ...(await texts('[role=alert], .sl-warnings'))], [])
  },
)

test(
  'Firefox follows the tail through a resize, and holds still once scrolled',
  { timeout: 120_000 },
  async context => {
    const server = await serve(fileURLToPath(new URL('../dist', import.meta.url)))
    context.after(() => server.close())
    const browser = await launchFirefox()
    context.after(() => browser.close())
    const page = await browser.newPage()
    const log = new LiveLog(server).addTurns(4)
    const showsLastCell = () =>
      page.waitForFunction(
        number => {
          const row = document.querySelector(`[data-index="${number}"]`)?.getBoundingClientRect()
          return row && row.bottom <= document.querySelector('[role=tree]').getBoundingClientRect().bottom + 1
        },
        {},
        log.lastCell,
      )
    await page.goto(`${server.origin}/${log.address}`)
    await showsLastCell()
    await page.setViewport({ width: 600, height: 700 })
    await page.keyboard.press('t')
    log.addTurns(1)
    await showsLastCell()

    await page.$eval('[role=tree]', list => list.scrollTo(0, 240))
    await page.waitForSelector('[data-index="12"]')
    log.addTurns(1)
    await page.waitForSelector('.sl-new-rows')
    assert.equal(await page.$eval('[role=tree]', list => list.scrollTop), 240)
    await page.click('.sl-new-rows')
    await showsLastCell()
  },
)
