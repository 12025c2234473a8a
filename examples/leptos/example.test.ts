// Tests the built example in Chromium.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { launch, openTab } from '../../e2e/support/browser.js'
import { serve } from '../../e2e/support/server.js'
import { Viewer } from '../../e2e/support/viewer.js'

test("the view follows the host's signal, and keeps its selection", async t => {
  const server = await serve('examples/leptos/dist')
  t.after(() => server.close())
  const browser = await launch()
  t.after(() => browser.close())
  // Trunk's usual loader is an inline script.
  const { page, problems } = await openTab(browser, server.origin, { bypassCSP: true })
  const viewer = new Viewer(page)
  const subCalls = async () => (await viewer.visibleCells()).filter(cell => cell.kind === 'subtool')
  const timed = (timing, count) =>
    page
      .locator(`[data-kind=subtool][data-timing=${timing}]`)
      .nth(count - 1)
      .waitFor()
  await page.clock.install({ time: 0 })
  await page.clock.pauseAt(1_800_000_000_000)
  await page.goto('/')

  await timed('running', 3)
  await page.clock.runFor(1000)
  await timed('measured', 2)
  assert.deepEqual(
    (await subCalls()).map(cell => [cell.name, cell.durationMs]),
    [
      ['read', 300],
      ['grep', 800],
      ['bash', null],
    ],
  )

  await viewer.row('grep').click()
  await page.clock.runFor(1000)
  await viewer.button('Run another program').click()
  await timed('running', 3)
  assert.deepEqual(
    (await subCalls()).map(cell => cell.durationMs),
    [300, 800, 2000, null, null, null],
  )
  assert.match(await viewer.selected.textContent(), /#4.*grep/)
  assert.deepEqual(
    [
      await page
        .locator('body > p')
        .textContent()
        .then(text => text.trim()),
      problems,
    ],
    ['Selected: #4 grep · {}', []],
  )
})
