// The table of sessions, for files that are dropped on the page.

import assert from 'node:assert/strict'
import { resolve } from 'node:path'
import { zip } from './support/packing.js'
import { pageTest } from './support/page-test.js'
import { assertRealHistory, family, manySessions, writeFolder } from './support/sessions.js'
import { withoutShared } from './support/shared.js'
import { Table } from './support/table.js'

async function dropped(viewer, context, files): Promise<Table> {
  const table = new Table(viewer.page)
  await viewer.visitSample()
  await viewer.drop(writeFolder(context, files))
  await table.filled()
  return table
}

pageTest('an error is found in one of 200 sessions, and opens at its row', async ({ viewer, context }) => {
  const table = await dropped(viewer, context, manySessions(200))
  assert.equal(await table.total('sessions'), '200 sessions')
  assert.ok((await table.rows.count()) < 50, 'only the rows in view exist')

  await viewer.press('/')
  await viewer.page.keyboard.type('econnreset')
  const hit = table.rows.locator('.sl-found a')
  await hit.locator('mark', { hasText: /^ECONNRESET$/ }).waitFor()
  await table.filled()
  assert.deepEqual([await table.titles(), await hit.locator('mark').allTextContents()], [['Task 137'], ['ECONNRESET']])
  await hit.click()
  await viewer.selected.filter({ hasText: 'read ECONNRESET' }).waitFor()
  assert.deepEqual([await viewer.numbers(viewer.selected), await viewer.page.title()], [[2], 'Task 137 · Sublane'])

  await viewer.page.goBack()
  await hit.waitFor()
})

pageTest('the table sorts, filters and totals what is listed', async ({ viewer, context }) => {
  const table = await dropped(viewer, context, manySessions(200))
  assert.deepEqual((await table.titles()).slice(0, 2), ['Task 200', 'Task 199'])
  await table.sortBy('Time')
  assert.deepEqual((await table.titles()).slice(0, 2), ['Task 1', 'Task 2'])

  await viewer.page.getByRole('searchbox').fill('shop task 12')
  await table.link('Task 1').waitFor({ state: 'detached' })
  assert.deepEqual(await table.titles(), [
    'Task 12',
    'Task 112',
    'Task 120',
    'Task 122',
    'Task 124',
    'Task 126',
    'Task 128',
  ])
  assert.deepEqual([await table.total('sessions'), await table.total('tokens')], ['7 of 200 sessions', '770 tokens'])
  await viewer.page.getByRole('searchbox').clear()
  await table.link('Task 1').waitFor()
  await viewer.button('With failures').click()
  await table.link('Task 1').waitFor({ state: 'detached' })
  assert.equal(await table.total('failures'), '1 failed call')
})

pageTest('the table keeps its place, by its button and by Back', async ({ viewer, context }) => {
  const table = await dropped(viewer, context, manySessions(250))
  await table.scrollTo(175)
  const before = await table.link('Task 70').boundingBox()
  for (const goBack of [() => viewer.button('← Sessions').click(), () => viewer.page.goBack()]) {
    await table.link('Task 70').click()
    await viewer.row('Task 70').first().waitFor()
    await viewer.idle()
    await goBack()
    await table.link('Task 70').waitFor()
    await viewer.painted()
    assert.deepEqual(await table.link('Task 70').boundingBox(), before)
  }
})

pageTest('a table that was scrolled and then hidden shows the top of the next folder', async ({ viewer, context }) => {
  const table = await dropped(viewer, context, manySessions(250))
  await table.scrollTo(175)
  await table.link('Task 70').click()
  await viewer.row('Task 70').first().waitFor()
  await viewer.page.locator('header input[type=file]').setInputFiles(
    Object.entries(manySessions(200)).map(([path, log]) => ({
      name: path.replaceAll('/', '-'),
      mimeType: 'text/plain',
      buffer: Buffer.from(log),
    })),
  )
  await viewer.page.locator('.sl-listing-rows[aria-rowcount="201"]').waitFor()
  await table.filled()
  await viewer.painted()
  assert.equal(await table.table.evaluate(box => box.scrollTop), 0)
  assert.equal(await table.rows.first().getAttribute('aria-rowindex'), '2')
})

pageTest(
  'a family is one row, also beside its own archive, and other files are counted',
  async ({ viewer, context }) => {
    const unpacked = Object.fromEntries(Object.entries(family()).map(([path, log]) => [`export/${path}`, log]))
    const table = await dropped(viewer, context, {
      ...unpacked,
      ...manySessions(1),
      'export.zip': zip(family()),
      'package.json': '{"name":"app"}',
    })
    assert.deepEqual(await table.titles(), ['Task 1', 'Review the project'])
    assert.match((await table.status.textContent()) ?? '', /1 file of no known format/)
    await table.link('Review the project').click()
    await viewer.row('Task for child-of-manual').waitFor()
    assert.equal(await viewer.row('Task for child-of-tests').count(), 1)
  },
)

pageTest(
  'a torn log is marked and has lower bounds, and a file that cannot be read has a row of its own',
  async ({ viewer, context }) => {
    const files = manySessions(2)
    files['1/session.jsonl'] = files['1/session.jsonl'].replace('\n', '\n{"torn\n')
    const table = await dropped(viewer, context, { ...files, 'broken.jsonl': 'Dear diary' })
    const cell = (title, column) => table.rows.filter({ hasText: title }).locator(`[data-column=${column}]`)
    assert.deepEqual(
      await Promise.all(
        [cell('Task 1', 'title'), cell('Task 1', 'tokens'), cell('Task 2', 'tokens')].map(own => own.textContent()),
      ),
      ['Task 1damaged', '≥110', '110'],
    )
    assert.match(await cell('Task 1', 'tokens').getAttribute('title'), /Records are damaged or missing/)
    assert.deepEqual(
      [
        await table.total('tokens'),
        await table.rows.filter({ hasText: 'broken.jsonl' }).locator('.sl-unreadable').count(),
      ],
      ['≥220 tokens', 1],
    )
    await table.link('Task 2').click()
    await viewer.row('Task 2').first().waitFor()
    assert.equal(await viewer.page.getByText('broken.jsonl').filter({ visible: true }).count(), 0)
  },
)

pageTest('a tick that is filtered away is still named, and can be cleared', async ({ viewer, context }) => {
  const table = await dropped(viewer, context, manySessions(3))
  await viewer.page.getByRole('checkbox', { name: 'Compare Task 1' }).check()
  await viewer.page.getByRole('searchbox').fill('session-2')
  await table.link('Task 1').waitFor({ state: 'detached' })
  assert.deepEqual(await table.titles(), ['Task 2'])
  await viewer.button('Untick Task 1').click()
  await viewer.page.getByText('Tick sessions to compare them').waitFor()
})

pageTest(
  'a double click opens a session and selects nothing, and the focus comes back to its link',
  async ({ viewer, context }) => {
    const table = await dropped(viewer, context, manySessions(3))
    const { x, y } = await table.rows.nth(2).locator('[data-column=time]').boundingBox()
    await viewer.page.mouse.click(x + 5, y + 5)
    const row = await viewer.row('bash').boundingBox()
    await viewer.page.mouse.move(row.x + 200, row.y + 5)
    await viewer.page.mouse.down({ clickCount: 2 })
    await viewer.page.mouse.up({ clickCount: 2 })
    await viewer.painted()
    assert.equal(await viewer.selected.count(), 0)
    await viewer.press('b')
    await table.link('Task 1').and(viewer.page.locator(':focus')).waitFor()
  },
)

pageTest(
  'the real history is nine sessions when it is dropped',
  async ({ viewer }) => {
    const table = new Table(viewer.page)
    await viewer.visitSample()
    await viewer.drop(resolve('../shared/real/history'))
    await table.filled()
    await assertRealHistory(table)
  },
  { skip: withoutShared },
)

pageTest('a link into one of many sessions opens its row, and not the table', async ({ viewer, server }) => {
  server.files.set('/many.zip', zip(manySessions(3)))
  await viewer.visit('?src=/many.zip')
  await new Table(viewer.page).link('Task 3').click()
  await viewer.row('bash').click()
  await viewer.page.waitForURL(/row=/)
  await viewer.page.reload()
  await viewer.selected.filter({ hasText: 'bash' }).waitFor()
})
