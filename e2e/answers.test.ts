// Findings, the chart of tokens, prices, and the program beside its lanes.

import assert from 'node:assert/strict'
import { LogWriter } from '../bench/log-writer.js'
import { pageTest } from './support/page-test.js'
import { story } from './support/story.js'
import type { Viewer } from './support/viewer.js'

/** Five requests of a model that has no list price. The fourth misses the cache, and the second result is large. */
function cachedRun(): string {
  const log = new LogWriter().startTurn('Read it all')
  const usages = [
    [20_000, 0],
    [500, 20_000],
    [30_000, 20_500],
    [51_000, 0],
    [300, 51_000],
  ]
  for (const [place, [inputTokens = 0, cacheReadTokens = 0]] of usages.entries()) {
    const call = { id: `call-${place}`, name: 'read', arguments: { file_path: `/project/part-${place}.txt` } }
    log.startStep().wait(100).reply('', [call], { inputTokens, cacheReadTokens, outputTokens: 100 })
    log
      .wait(10)
      .result(call, place === 1 ? 'word '.repeat(24_000) : 'short')
      .endStep()
  }
  return log
    .endTurn()
    .take()
    .replaceAll(
      '"role":"assistant"',
      '"role":"assistant","source":{"kind":"model","provider":"home","model":"home-made"}',
    )
}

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
  assert.match(
    (await viewer.panel.locator('[data-section=growth] .sl-part').first().textContent()) ?? '',
    /part-1\.txt30,000$/,
  )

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
    server.files.set(
      '/prices.json',
      JSON.stringify({ 'home-made': { input_mtok: 10, cache_read_mtok: 1, output_mtok: 100 } }),
    )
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
