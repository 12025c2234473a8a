// Findings, the chart of tokens, prices, and the program beside its lanes.

import assert from 'node:assert/strict'
import { LogWriter } from '../bench/log-writer.js'
import { cachedRun, HOME_MADE_PRICES } from './support/cached-run.js'
import { pageTest } from './support/page-test.js'
import { story } from './support/story.js'
import type { Viewer } from './support/viewer.js'

const CODE = [
  '// tools.bash({ command: "make" }) is only a comment',
  'await tools.bash({ command: "make" })',
  'for (const name of ["a", "b"]) {',
  '  await tools.read({ file_path: name })',
  '}',
].join('\n')

function programRun(): string {
  const parent = { id: 'program', name: 'run_code', arguments: { code: CODE } }
  const log = new LogWriter().startTurn('Build').startStep().wait(100).reply('', [parent])
  const calls = [
    ['bash', { command: 'make' }, 3000],
    ['read', { file_path: 'a' }, 200],
    ['read', { file_path: 'b' }, 300],
  ] as const
  for (const [place, [name, given, milliseconds]] of calls.entries()) {
    const call = { id: `program:code:${place + 1}`, name, arguments: given }
    log.wait(10).startSubCall(parent, call).wait(milliseconds).settleSubCall(parent, call, 'ok')
  }
  return log.result(parent, 'ok').endStep().endTurn().take()
}

const subject = (viewer: Viewer) => viewer.panel.locator('.sl-subject .sl-name').first().textContent()

for (const way of ['mouse', 'keyboard'] as const) {
  const use = async (viewer: Viewer, name: string | RegExp) => {
    const control = viewer.page.getByRole('button', { name }).first()
    await control.waitFor()
    if (way === 'mouse') return control.click()
    await viewer.tabTo(control)
    await viewer.press('Enter')
  }

  pageTest(`by ${way}, one action leads from an opened run to its slowest cause`, async ({ viewer, server }) => {
    await viewer.visitLog(server, story())
    const cause = viewer.page.locator('.sl-cause')
    assert.match((await cause.textContent()) ?? '', /^#11 bash .* took 9s/)
    await (way === 'mouse' ? cause.click() : viewer.press('w'))
    assert.deepEqual(await viewer.numbers(viewer.selected), [11])
    assert.equal(await subject(viewer), '#11 bash')
  })

  pageTest(`by ${way}, a cache miss leads to its request`, async ({ viewer, server }) => {
    await viewer.visitLog(server, cachedRun())
    await use(viewer, /^Tokens$/)
    await use(viewer, /^turn 1, step 4$/)
    await viewer.page.locator('.sl-readout', { hasText: 'turn 1, step 4 · cache miss · 51,000 in' }).waitFor()
    assert.match((await viewer.selected.textContent()) ?? '', /part-3/)
  })

  pageTest(`by ${way}, a program's line lights its lanes, and a lane its line`, async ({ viewer, server }) => {
    await viewer.visitLog(server, programRun(), '#tab=waterfall')
    await (way === 'mouse' ? viewer.row('run_code').click() : viewer.press('j', 'j', 'Enter'))
    await use(viewer, 'Line 4: 2× 0.5s')
    assert.deepEqual(await viewer.numbers(viewer.page.locator('[role=treeitem][data-lit]')), [4, 5])
    assert.deepEqual(await viewer.panel.locator('.sl-gutter').allTextContents(), ['1× 3s', '2× 0.5s'])

    await (way === 'mouse' ? viewer.row('make').last().click() : viewer.press('k'))
    await viewer.panel.locator('[data-line="2"][data-lit]').waitFor()
    assert.equal(await viewer.page.locator('[data-lit]').count(), 1)
    assert.match((await viewer.panel.locator('.sl-dock').textContent()) ?? '', /inferred/)
  })
}

pageTest('the chart follows the selection and the arrow keys, and has a table', async ({ viewer, server }) => {
  await viewer.visitLog(server, cachedRun(), '#panel=tokens')
  const table = viewer.page.getByRole('table', { name: 'Tokens of each request' })
  assert.deepEqual(await table.getByRole('row').nth(4).locator('th, td').allTextContents(), [
    'turn 1, step 4 · cache miss',
    '0',
    '0',
    '51,000',
    '100',
    '—',
  ])

  await viewer.row('part-1').click()
  await viewer.page.locator('.sl-readout', { hasText: 'step 2' }).waitFor()
  await viewer.panel.getByRole('img').press('ArrowRight')
  await viewer.selected.filter({ hasText: 'part-2' }).waitFor()
})

pageTest('a figure lists its rows with the largest first', async ({ viewer, server }) => {
  await viewer.visitLog(server, story(), '#panel=time')
  await viewer.panel.getByRole('button', { name: 'Tools', exact: true }).click()
  const figures = viewer.panel.locator('[data-section=largest] .sl-figure')
  await figures.first().waitFor()
  assert.deepEqual((await figures.allTextContents()).slice(0, 3), ['9s', '0.9s', '70ms'])
})

pageTest(
  'an unknown price is no $0, given prices count, and a bad table is refused by field',
  async ({ viewer, server }) => {
    const price = viewer.panel.locator('.sl-price .sl-figure')
    await viewer.visitLog(server, cachedRun(), '#panel=tokens')
    assert.equal(await price.textContent(), '—')

    // 101,800 fresh tokens at $10, 91,500 cached at $1 and 500 written at $100.
    server.files.set('/prices.json', HOME_MADE_PRICES)
    await viewer.visitLog(server, cachedRun(), '&prices=/prices.json#panel=tokens')
    await price.filter({ hasText: '~$1.16' }).waitFor()

    const buffer = Buffer.from('{"home-made":{"input_mtok":"ten"}}')
    await viewer.panel
      .locator('input[type=file]')
      .setInputFiles({ name: 'bad.json', mimeType: 'application/json', buffer })
    assert.match((await viewer.alert.textContent()) ?? '', /^bad\.json: .*input_mtok/)
    assert.equal(await price.textContent(), '~$1.16')
  },
)

pageTest(
  'prices that were chosen outlast a reload, until the list prices are asked for',
  async ({ viewer, server }) => {
    const price = viewer.panel.locator('.sl-price .sl-figure')
    await viewer.visitLog(server, cachedRun(), '#panel=tokens')
    const file = { name: 'prices.json', mimeType: 'application/json', buffer: Buffer.from(HOME_MADE_PRICES) }
    await viewer.panel.locator('input[type=file]').setInputFiles(file)
    await price.filter({ hasText: '~$1.16' }).waitFor()
    await viewer.page.reload()
    await price.filter({ hasText: '~$1.16' }).waitFor()
    await viewer.button('Use list prices').click()
    await viewer.page.reload()
    await viewer.loaded()
    assert.equal(await price.textContent(), '—')
  },
)

pageTest(
  'the critical chain is shown only where work overlapped, and leads to its rows',
  async ({ viewer, server }) => {
    const [slow, quick] = ['slow', 'quick'].map(id => ({ id, name: 'web_fetch', arguments: { url: id } }))
    const log = new LogWriter().startTurn('Fetch both').startStep().wait(100).reply('', [quick, slow])
    log.wait(200).result(quick, 'ok').wait(3000).result(slow, 'ok')
    await viewer.visitLog(server, log.endStep().endTurn().take(), '#panel=time')
    await viewer.panel.getByRole('button', { name: '1 call, 1 request' }).click()
    assert.deepEqual(await viewer.numbers(), [3])
    assert.equal(await viewer.cell(3).getAttribute('aria-description'), 'on the critical chain')

    await viewer.visitLog(server, story(), '&again#panel=time')
    await viewer.panel.locator('.sl-table').first().waitFor()
    assert.equal(await viewer.panel.locator('.sl-chain').count(), 0)
  },
)
