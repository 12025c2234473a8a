import assert from 'node:assert/strict'
import { join } from 'node:path'
import axe from 'axe-core'
import { LogWriter } from '../bench/log-writer.js'
import { pageTest } from './support/page-test.js'
import { BASE, OTHER, runsTaking } from './support/pair.js'
import { writeFolder } from './support/sessions.js'
import { busyTurns, programTurn } from './support/story.js'
import { Table } from './support/table.js'

const calls = ({ page }) => page.getByRole('table', { name: 'Calls' }).locator('[data-match]')
const words = rows =>
  rows.evaluateAll(rows =>
    rows.map(row =>
      [...row.querySelectorAll('[role=cell], th, td')].map(cell => cell.innerText.replace(/\s+/g, ' ').trim()),
    ),
  )
const address = log => `/${log}.jsonl`

async function visitPair(viewer, server, base = BASE, other = OTHER) {
  await viewer.page.route(
    url => url.pathname.endsWith('.jsonl'),
    route => route.fulfill({ body: route.request().url().endsWith(address('base')) ? base : other }),
  )
  await viewer.page.goto(`${server.origin}/?src=${address('other')}#base=${address('base')}`)
  await calls(viewer).first().waitFor()
}

pageTest('two runs that are dropped together show an inserted call and a slower one', async ({ viewer, context }) => {
  const folder = writeFolder(context, { 'base.jsonl': BASE, 'other.jsonl': OTHER })
  await viewer.visitSample()
  await viewer.page
    .locator('header input[type=file]')
    .setInputFiles(['base.jsonl', 'other.jsonl'].map(name => join(folder, name)))
  await viewer.page.locator('.sl-listed :checked').nth(1).waitFor()
  await viewer.page
    .locator('.sl-filters')
    .getByRole('button', { name: /^Compare/ })
    .click()
  await calls(viewer).first().waitFor()
  assert.deepEqual((await words(calls(viewer))).slice(1), [
    ['read target: readme', '40ms', '40ms', 'same'],
    ['+ lint target: sources first divergence large change', '', '✕ 0.2s', 'added'],
    ['bash target: compile large change', '1s', '4s', '3s slower'],
    ['grep target: todo', '60ms', '60ms', 'same'],
  ])
  const totals = await words(viewer.page.getByRole('table', { name: 'Totals' }).locator('tbody tr'))
  assert.deepEqual(
    [totals[0], totals[2], totals[3]],
    [
      ['Time', '1.6s', '4.8s', '3.2s slower (+197%)'],
      ['Cost', '—', '—', 'unknown'],
      ['Failures', '0', '1', '1 more'],
    ],
  )
  assert.match(
    await viewer.page.locator('.sl-given').innerText(),
    /Prompt.*Mend the build\s.*Mend the build, and lint/s,
  )
  assert.match(
    await viewer.page.locator('.sl-compared-runs').innerText(),
    /Base 2026-01-0\d \d\d:\d\d · Mend the build\n/,
  )
  const widths = await calls(viewer)
    .nth(3)
    .locator('i')
    .evaluateAll(bars => bars.map(bar => bar.getBoundingClientRect().width))
  assert.ok(Math.abs(widths[1] / widths[0] - 4) < 0.02, String(widths))

  await viewer.button('Swap').click()
  await calls(viewer).getByText('removed').waitFor()
  assert.deepEqual((await words(calls(viewer)))[3].slice(1), ['4s', '1s', '3s faster'])
  await calls(viewer).nth(2).getByRole('button').click()
  await viewer.page.getByRole('treeitem', { selected: true }).getByText('lint').first().waitFor()
  await viewer.page.goBack()
  await calls(viewer).getByText('removed').waitFor()
})

pageTest('a link opens a comparison, which leads to a call and can be closed', async ({ viewer, server }) => {
  await visitPair(viewer, server)
  await calls(viewer).getByRole('button', { name: '4s', exact: true }).click()
  await viewer.page.getByRole('treeitem', { selected: true }).getByText('compile').first().waitFor()
  await viewer.page.goBack()
  await viewer.button('Swap').click()
  await calls(viewer).getByText('removed').waitFor()
  await viewer.page.reload()
  await calls(viewer).getByText('removed').waitFor()
  await viewer.button('Close the comparison').click()
  await viewer.row('compile').first().waitFor()
  assert.doesNotMatch(viewer.page.url(), /base=/)
})

pageTest('a difference late in a long prompt is shown, and the whole diff on request', async ({ viewer, server }) => {
  await visitPair(
    viewer,
    server,
    ...['red', 'blue'].map(colour => BASE.replace('Mend the build', `${'Take care. '.repeat(40)}Paint it ${colour}`)),
  )
  assert.match(await viewer.page.locator('.sl-given').innerText(), /….*Paint it red.*….*Paint it blue/s)
  await viewer.button('All differences').click()
  await viewer.page.locator('.sl-given [data-change=added] .sl-changed', { hasText: 'blue' }).waitFor()
})

pageTest(
  'a base that cannot be read says why',
  async ({ viewer, server }) => {
    await viewer.visitLog(server, OTHER)
    await viewer.page.evaluate(() => (location.hash = 'base=/absent.jsonl'))
    assert.match(await viewer.page.locator('.sl-comparison').getByRole('alert').innerText(), /absent\.jsonl.*404/)
  },
  { allow: /404/ },
)

pageTest('of many calls only those in view exist, and the divergence is one press away', async ({ viewer, server }) => {
  await visitPair(viewer, server, ...[100, 101].map(turns => busyTurns(new LogWriter(), 0, turns).take()))
  await viewer.button('First divergence').click()
  await calls(viewer).getByText('first divergence').waitFor()
  assert.ok((await calls(viewer).count()) < 60)
  assert.match(await calls(viewer).filter({ hasText: 'first divergence' }).innerText(), /Run Task-100/)
})

pageTest('a scrolled comparison keeps its calls in view when the language changes', async ({ viewer, server }) => {
  await visitPair(viewer, server, ...[100, 101].map(turns => busyTurns(new LogWriter(), 0, turns).take()))
  await viewer.button('First divergence').click()
  await calls(viewer).getByText('first divergence').waitFor()
  await viewer.button('中文').click()
  const divergence = viewer.page.locator('[data-match]', { hasText: '首个分歧' })
  const { y } = await divergence.boundingBox()
  assert.ok(y > 0 && y < viewer.page.viewportSize().height, String(y))
})

for (const tab of [{ colorScheme: 'light' }, { colorScheme: 'dark', viewport: { width: 360, height: 1200 } }]) {
  pageTest(
    `axe finds nothing in a comparison, which fits the ${tab.viewport ? 'narrow' : 'wide'} screen`,
    async ({ viewer, server }) => {
      await visitPair(viewer, server)
      await viewer.page.evaluate(axe.source)
      const { violations } = await viewer.page.evaluate(() => window.axe.run('.sl-comparison', { preload: false }))
      assert.deepEqual(
        violations.flatMap(({ id, nodes }) => nodes.map(node => `${id}: ${node.html}: ${node.failureSummary}`)),
        [],
      )
      assert.ok(await viewer.page.locator('.sl-compared').evaluate(box => box.scrollWidth <= box.clientWidth))
    },
    { tab },
  )
}

pageTest('Back from a call of either run returns to the same rows', async ({ viewer, server }) => {
  const run = milliseconds =>
    programTurn(new LogWriter(), 'Many', call => {
      for (let index = 0; index < 200; index++) call('read', `file-${index}`, milliseconds)
    }).take()
  await visitPair(viewer, server, run(20), run(30))
  const scroller = viewer.page.locator('.sl-compared')
  await scroller.evaluate(element => element.scrollTo(0, 3500))
  const row = calls(viewer).filter({ hasText: 'file-105' })
  for (const time of ['20ms', '30ms']) {
    await row.scrollIntoViewIfNeeded()
    const before = await row.boundingBox()
    await row.getByRole('button', { name: time }).click()
    await viewer.page.getByRole('treeitem', { selected: true }).getByText('file-105').first().waitFor()
    await viewer.page.goBack()
    await row.waitFor()
    assert.deepEqual(await row.boundingBox(), before)
  }
})

pageTest('two sets of ticked sessions are compared as groups, and a dot opens its run', async ({ viewer, context }) => {
  const files = { ...runsTaking('old', [31, 32, 33, 50]), ...runsTaking('new', [60, 62, 64, 118]) }
  const folder = writeFolder(context, files)
  const { page } = viewer
  await viewer.visitSample()
  await page.locator('header input[type=file]').setInputFiles(Object.keys(files).map(name => join(folder, name)))
  const table = new Table(page)
  await table.link('new 3').waitFor()
  await table.filled()
  for (const index of [0, 1, 2, 3]) await page.getByRole('checkbox', { name: `Compare old ${index}` }).check()
  await viewer.button('Set as base').click()
  await viewer.button('Tick all listed').click()
  const time = page.getByRole('group', { name: 'Time' })
  await time.getByText(/slower \(\+92%\), beyond noise/).waitFor()
  assert.match(await time.innerText(), /Base\s+median 33s\s+31.5s to 50.5s\s+Other\s+median 1m 4s/)
  assert.equal(await time.getByRole('button').count(), 8)

  await page.getByRole('checkbox', { name: 'Compare new 0' }).uncheck()
  await page.getByText('These groups cannot show noise').waitFor()
  await time.getByRole('button', { name: /new 3/ }).click()
  await viewer.row('new 3').first().waitFor()
})
