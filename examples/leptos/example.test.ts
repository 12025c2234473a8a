// Tests the built example in Chromium.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { launch, openTab } from '../../e2e/support/browser.js'
import { serve } from '../../e2e/support/server.js'
import { Viewer } from '../../e2e/support/viewer.js'

async function subCalls(viewer) {
  const cells = await viewer.visibleCells()
  return cells.filter(cell => cell.kind === 'subtool')
}

async function waitForSubCalls(page, count, timing) {
  const rows = page.locator(`[data-kind=subtool][data-timing=${timing}]`)
  await rows.nth(count - 1).waitFor()
}

test("the views follow the host's signal, and share a selection with its chat", async t => {
  const server = await serve('examples/leptos/dist')
  t.after(() => server.close())
  const browser = await launch()
  t.after(() => browser.close())
  // Trunk's usual loader is an inline script.
  const { page, problems } = await openTab(browser, server.origin, { bypassCSP: true })
  const viewer = new Viewer(page)
  await page.clock.install({ time: 0 })
  await page.clock.pauseAt(1_800_000_000_000)
  await page.goto('/')
  await viewer.button('Send').click()

  await waitForSubCalls(page, 3, 'running')
  await page.clock.runFor(1000)
  await waitForSubCalls(page, 2, 'measured')
  const firstProgram = await subCalls(viewer)
  assert.deepEqual(
    firstProgram.map(cell => [cell.name, cell.durationMs]),
    [
      ['read', 300],
      ['grep', 800],
      ['bash', null],
    ],
  )

  await viewer.cell(4).click()
  await page.clock.runFor(1000)
  await viewer.button('Send').click()
  await waitForSubCalls(page, 3, 'running')
  const bothPrograms = await subCalls(viewer)
  assert.deepEqual(
    bothPrograms.map(cell => cell.durationMs),
    [300, 800, 2000, null, null, null],
  )
  const selectedNumbers = () => page.locator('[aria-selected=true] .sl-number').allTextContents()
  const chat = page.getByRole('log')
  assert.deepEqual(await selectedNumbers(), ['#4', '#4'])
  assert.equal(await chat.getByRole('button', { pressed: true }).textContent(), 'grep')

  await chat.getByRole('button', { name: 'bash', exact: true }).click()
  await page.getByRole('region', { name: 'Inspector' }).getByText('#5').waitFor()
  assert.deepEqual([await selectedNumbers(), problems], [['#5', '#5'], []])
})
