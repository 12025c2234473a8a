import assert from 'node:assert/strict'
import { generate, SHAPES } from '../bench/generate.js'
import { programLog, threeSubCalls } from './support/logs.js'
import { pageTest } from './support/page-test.js'

pageTest('three sub-calls are three Sub cells, and three measured lanes with titles', async ({ viewer }) => {
  await viewer.open(threeSubCalls())
  const cells = await viewer.cells()
  assert.deepEqual(
    cells.map(cell => `${cell.index} ${cell.tag}`),
    ['1 User', '2 Tool', '3 Sub', '4 Sub', '5 Sub', '6 Message'],
  )
  assert.deepEqual(
    cells.filter(cell => cell.kind === 'subtool').map(cell => [cell.name, cell.duration]),
    [
      ['bash', '+0.8s'],
      ['read', '+0.8s'],
      ['grep', '+0.8s'],
    ],
  )

  await viewer.showTab('Waterfall')
  const lanes = await viewer.visibleLanes()
  assert.deepEqual(
    lanes.map(lane => [lane.timing, lane.title, lane.titleIsSvg]),
    ['bash', 'read', 'grep'].map(name => ['measured', `${name} · 0.80s`, true]),
  )
  for (const place of [1, 2])
    assert.ok(Math.abs(lanes[place].left - lanes[place - 1].right) < 2, 'each starts as the last ends')

  await viewer.showTab('Trajectory')
  assert.deepEqual(await viewer.cells(), cells)
})

pageTest('with no file the page shows a labelled sample with every sort of sub-call', async ({ viewer }) => {
  await viewer.visitSample()
  assert.equal(await viewer.sampleBadge.textContent(), 'Sample')
  const subCalls = (await viewer.cells()).filter(cell => cell.kind === 'subtool')
  assert.deepEqual(new Set(subCalls.map(cell => cell.timing)), new Set(['measured', 'running', 'unknown']))
  assert.ok(
    subCalls.some(cell => cell.atMost),
    'one is held',
  )
  assert.ok(
    subCalls.some(cell => cell.isError),
    'one failed',
  )
  for (const cell of subCalls.filter(cell => cell.timing !== 'measured')) {
    assert.deepEqual([cell.duration, cell.durationMs], ['—', null])
  }
})

pageTest(
  'both views fit a window 360px wide',
  async ({ viewer }) => {
    await viewer.open(threeSubCalls())
    for (const tab of ['Trajectory', 'Waterfall']) {
      await viewer.showTab(tab)
      assert.equal(await viewer.page.evaluate(() => document.documentElement.scrollWidth), 360, tab)
    }
    const lanes = await viewer.visibleLanes()
    assert.deepEqual(
      lanes.map(lane => lane.left >= 0 && lane.right <= 360),
      [true, true, true],
    )
  },
  { tab: { viewport: { width: 360, height: 740 } } },
)

pageTest('in replay a sub-call appears running, then settles in the same element', async ({ viewer }) => {
  await viewer.open(programLog('Wait a while', [{ name: 'bash', start: 0, end: 3000 }]))
  await viewer.button('Replay').click()
  const running = await viewer.cell(3).and(viewer.page.locator('[data-timing=running]')).elementHandle()
  const state = () =>
    running.evaluate(cell => [cell.isConnected, cell.dataset.timing, cell.querySelector('.sl-duration').textContent])
  assert.deepEqual(await state(), [true, 'running', '—'])
  await viewer.row('Done.').waitFor()
  assert.deepEqual(await state(), [true, 'measured', '+3s'])
})

pageTest('another file ends replay, and if it is refused the whole log is back', async ({ viewer }) => {
  await viewer.open(programLog('Wait a while', [{ name: 'bash', start: 0, end: 3000 }]))
  for (const [content, shown] of [
    ['not a log', 'Done.'],
    [programLog('Another run', []), 'Another run'],
  ]) {
    await viewer.button('Replay').click()
    await viewer.button('Pause').click()
    await viewer.choose(content)
    await viewer.row(shown).waitFor()
    await viewer.idle()
    assert.equal(await viewer.page.getByRole('slider').count(), 0)
  }
  assert.equal(await viewer.row('Wait a while').count(), 0)
})

for (const shape of SHAPES) {
  pageTest(`${shape}: 10,000 sub-calls scroll to the end with fewer than 3,000 elements`, async ({ viewer }) => {
    await viewer.open([...generate({ subCalls: 10_000, shape })].join(''))
    assert.equal((await viewer.counts()).subCalls, 10_000)
    for (const tab of ['Trajectory', 'Waterfall']) {
      await viewer.showTab(tab)
      for (const share of [0, 0.3, 0.7, 1]) {
        await viewer.scrollTo(share)
        const rows = tab === 'Trajectory' ? await viewer.visibleCells() : await viewer.visibleLanes()
        const elements = await viewer.elementCount()
        assert.ok(rows.length > 5 && elements < 3000, `${tab} at ${share}: ${rows.length} rows, ${elements} elements`)
      }
      const last = await viewer.row('file-10000.ts').boundingBox()
      const list = await viewer.list.boundingBox()
      assert.ok(
        last.y >= list.y && last.y + last.height <= list.y + list.height + 1,
        `${tab}: the last sub-call is in view`,
      )
    }
  })
}
