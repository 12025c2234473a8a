// The clock follows the rows, searches lead to their rows, and the user's place is kept.

import assert from 'node:assert/strict'
import { LogWriter } from '../bench/log-writer.js'
import { programLog } from './support/logs.js'
import { pageTest } from './support/page-test.js'
import { busyTurns, story } from './support/story.js'

const busy = () => busyTurns(new LogWriter(), 0, 30).take()
const CLOCK = '#tab=waterfall&scale=clock'
const steps = viewer => viewer.page.evaluate(() => history.length)
const beyond = viewer => viewer.list.locator('.sl-beyond')
const written = (viewer, pattern) => viewer.page.waitForURL(pattern)

pageTest('the clock fits the rows in view until it is zoomed by hand', async ({ viewer, server }) => {
  await viewer.visitLog(server, busy(), CLOCK)
  await viewer.scrollTo(0.5)
  const where = viewer.page.locator('.sl-viewport')
  const fit = viewer.button('Fit the rows in view')
  const overview = await viewer.page.locator('.sl-overview').boundingBox()
  const marked = await where.boundingBox()
  assert.ok(
    marked.width < overview.width / 8 && Math.abs(marked.x - overview.x - overview.width / 2) < overview.width / 8,
  )
  assert.equal(await fit.getAttribute('aria-pressed'), 'true')
  await viewer.press('+')
  await viewer.scrollTo(1)
  assert.deepEqual([await fit.getAttribute('aria-pressed'), await viewer.list.locator('.sl-bar').count()], ['false', 0])
  assert.equal(await beyond(viewer).last().getAttribute('data-way'), '1')
  await viewer.press('v')
  assert.ok((await viewer.list.locator('.sl-bar').count()) > 20)
})

pageTest('rows and time follow each other: by the overview, and by going to a row', async ({ viewer, server }) => {
  await viewer.visitLog(server, busy(), CLOCK)
  const overview = await viewer.page.locator('.sl-overview').boundingBox()
  await viewer.page.mouse.click(overview.x + overview.width * 0.7, overview.y + 10)
  await viewer.painted()
  assert.ok((await viewer.numbers())[8] > 400 && (await viewer.list.locator('.sl-bar').count()) > 10)
  await viewer.press('End')
  assert.equal(await viewer.selected.locator('.sl-bar').count(), 1)
})

pageTest('a reload with no row selected shows the same rows and bars', async ({ viewer, server }) => {
  await viewer.visitLog(server, busy(), CLOCK)
  await viewer.list.evaluate(list => list.scrollTo(0, 2400))
  await viewer.painted()
  await viewer.press('+')
  await written(viewer, /top=.*zoom=/)
  const look = async () => [await viewer.topRow(), await viewer.visibleLanes()]
  const before = await look()
  await viewer.page.reload()
  await viewer.loaded()
  assert.deepEqual(await look(), before)
})

pageTest('Back undoes Show all and a jump, and stops for no row key or digit', async ({ viewer, server }) => {
  await viewer.visitLog(server, story(), CLOCK)
  await viewer.press('f')
  const before = await steps(viewer)
  await viewer.page.getByRole('spinbutton').pressSequentially('15', { delay: 150 })
  await viewer.press('Escape')
  for (const key of 'jjj') await viewer.page.keyboard.press(key, { delay: 150 })
  assert.equal(await steps(viewer), before)
  await viewer.press('+')
  await written(viewer, /zoom=\d/)
  const zoomed = viewer.page.url()
  for (const key of ['0', 'End']) {
    await viewer.press(key)
    assert.notEqual(viewer.page.url(), zoomed)
    await viewer.page.goBack()
    await viewer.painted()
    assert.equal(viewer.page.url(), zoomed)
  }
})

pageTest(
  'the selected row stays still when a filter is closed and when all is unfolded',
  async ({ viewer, server }) => {
    await viewer.visitLog(server, busy(), '#tool=run_code')
    await viewer.scrollTo(0.5)
    await viewer.row('run_code').nth(6).click()
    const top = async () => (await viewer.selected.boundingBox()).y
    const before = await top()
    await viewer.page.getByRole('combobox').selectOption('')
    await viewer.painted()
    assert.equal(await top(), before)
    await viewer.list.focus()
    await viewer.press('[', ']')
    assert.equal(await top(), before)
  },
)

pageTest('on the dispatch scale, a hit that is no sub-call is shown where it has a row', async ({ viewer, server }) => {
  await viewer.visitLog(server, story(), '#tab=waterfall&q=Mend+the+build&panel=time')
  await viewer.press('n')
  await viewer.page.getByRole('tab', { name: 'Trajectory', selected: true }).waitFor()
  assert.match(await viewer.selected.textContent(), /Mend the build/)
  await viewer.panel.locator('mark').first().waitFor()
})

pageTest('a hit in a result, in a call id or in a folded row has a sign', async ({ viewer, server }) => {
  await viewer.visitLog(server, story(), '#q=zeppelin')
  assert.match(await viewer.cell(13).locator('.sl-excerpt').textContent(), /a zeppelin/)
  await viewer.press('}')
  assert.match(await viewer.row('Turn 2').textContent(), /1 found inside/)
  await viewer.search.fill('build:code:2')
  await viewer.search.press('Enter')
  await viewer.cell(11).locator('mark').waitFor()
})

pageTest(
  'Slower than keeps slow requests, and counts the held calls that it leaves out',
  async ({ viewer, server }) => {
    const held = programLog('Nap', [
      { name: 'slow', start: 0, end: 900 },
      { name: 'quick', start: 1, end: 901 },
    ])
    await viewer.visitLog(server, held, `${CLOCK}&slower=250`)
    await viewer.page.getByText('1 held, so not known to be slower, left out').waitFor()
    assert.deepEqual(await viewer.list.locator('.sl-name').allTextContents(), ['Turn 1', 'Model', 'run_code', 'slow'])
  },
)

pageTest('a search counts what a filter hides, and keys undo only what they name', async ({ viewer, server }) => {
  server.files.set('/log.jsonl', story())
  await viewer.visit('?src=/log.jsonl#q=readme&failures=1&tool=absent')
  await viewer.page.getByText('No row here passes the filters.').waitFor()
  await viewer.page.getByText('2 matches, 2 hidden by the filter').waitFor()
  assert.equal(await viewer.page.getByRole('combobox').inputValue(), 'absent')
  await viewer.press('f', ']', 'Escape')
  await written(viewer, /#failures=1&tool=absent$/)
})

pageTest('while following, a stuck call grows, and a warning that comes moves no row', async ({ viewer, server }) => {
  const call = { id: 'stuck', name: 'bash', arguments: { command: 'sleep 999' } }
  const log = new LogWriter()
    .wait(Date.now() - Date.UTC(2026, 0, 5, 9) - 1000)
    .startTurn('Wait')
    .startStep()
    .wait(500)
    .reply('', [call])
    .take()
  await viewer.visitLog(server, log, `&follow=1${CLOCK}`)
  const { y } = await viewer.bar('sleep 999')
  const share = async () => (await viewer.bar('sleep 999')).width / (await viewer.bar('Model')).width
  const first = await share()
  server.files.set('/log.jsonl', `${log}not a record\n`)
  await viewer.warnings.waitFor()
  assert.equal((await viewer.bar('sleep 999')).y, y)
  assert.ok((await share()) > first)
})
