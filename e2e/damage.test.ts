// Logs that are torn, or oddly built: what can be read is shown as logged, with a note.

import assert from 'node:assert/strict'
import { LogWriter } from '../bench/log-writer.js'
import { threeSubCalls } from './support/logs.js'
import { pageTest } from './support/page-test.js'

const call = (id, name = id) => ({ id, name, arguments: {} })
const program = call('program', 'run_code')
const begin = () => new LogWriter().startTurn('Go').startStep().reply('', [program])
const end = log => log.result(program, 'ok').endStep().endTurn().take()
const subCalls = async viewer => (await viewer.cells()).filter(cell => cell.kind === 'subtool')

pageTest(
  'torn-lines: the banner counts each place and gives its line, and all else is shown',
  async ({ viewer, server }) => {
    await viewer.visitLog(server, threeSubCalls())
    const whole = await viewer.cells()
    const lines = threeSubCalls().trimEnd().split('\n')
    const half = lines[6].slice(0, 60)
    lines.splice(6, 0, half)
    lines.splice(10, 0, '\0'.repeat(300))
    await viewer.visitLog(server, [...lines, half].join('\n'))
    assert.deepEqual(await viewer.cells(), whole)
    assert.match(await viewer.warnings.locator('summary').textContent(), /^3 warnings, 3 parts skipped/)
    await viewer.warnings.locator('summary').click()
    const places = await viewer.warnings.getByRole('listitem').allTextContents()
    assert.deepEqual(
      places.map(place => /^Line (\d+): \w/.exec(place)?.[1]),
      ['7', '11', `${lines.length + 1}`],
    )
    assert.match(places[1], /zero bytes/)
  },
)

pageTest('missing-parent: its sub-calls stand under a note', async ({ viewer, server }) => {
  const log = begin()
    .startSubCall(call('absent'), call('orphan'))
    .wait(800)
    .settleSubCall(call('absent'), call('orphan'), 'ok')
  await viewer.visitLog(server, end(log))
  const rows = await viewer.page.getByRole('treeitem').allTextContents()
  assert.match(rows[rows.findIndex(row => row.includes('orphan')) - 1], /parent not in this log/)
  assert.deepEqual(
    (await subCalls(viewer)).map(cell => cell.durationMs),
    [800],
  )
})

pageTest(
  'cycle-and-depth: calls that are their own ancestors show once, with a warning',
  async ({ viewer, server }) => {
    const hen = call('hen')
    const egg = call('egg')
    const log = begin()
      .startSubCall(hen, egg)
      .startSubCall(egg, hen)
      .wait(100)
      .settleSubCall(egg, hen, 'ok')
      .settleSubCall(hen, egg, 'ok')
    await viewer.visitLog(server, end(log))
    assert.deepEqual((await subCalls(viewer)).map(cell => cell.name).sort(), ['egg', 'hen'])
    assert.match(await viewer.warnings.textContent(), /own ancestor/)
  },
)

pageTest('cycle-and-depth: the end of a chain 10,000 deep can be read in both tabs', async ({ viewer, server }) => {
  const chain = [program, ...Array.from({ length: 10_000 }, (_, place) => call(`link-${place + 1}`))]
  const log = begin()
  for (let depth = 1; depth < chain.length; depth++) log.wait(1).startSubCall(chain[depth - 1], chain[depth])
  for (let depth = chain.length - 1; depth > 0; depth--) log.wait(1).settleSubCall(chain[depth - 1], chain[depth], 'ok')
  await viewer.visitLog(server, end(log))
  assert.equal((await viewer.counts()).subCalls, 10_000)
  for (const tab of ['Trajectory', 'Waterfall']) {
    await viewer.showTab(tab)
    await viewer.scrollTo(1)
    const name = await viewer.row('link-10000').locator('.sl-name').boundingBox()
    assert.ok(name.width > 40 && name.x + name.width < 1280, `${tab}: ${JSON.stringify(name)}`)
  }
})

pageTest('a child that outlives its parent, and a clock that steps back, are noted', async ({ viewer, server }) => {
  const late = call('lingering')
  const early = call('backward')
  const log = begin().wait(5000).startSubCall(program, early).wait(-10).settleSubCall(program, early, 'ok').wait(10)
  log.startSubCall(program, late).wait(500).result(program, 'ok').wait(7000).settleSubCall(program, late, 'ok')
  await viewer.visitLog(server, log.endStep().endTurn().take())
  assert.deepEqual(
    (await subCalls(viewer)).map(cell => [cell.timing, cell.durationMs]),
    [
      ['unknown', null],
      ['measured', 7500],
    ],
  )
  assert.match(await viewer.row('lingering').textContent(), /outlives its parent/)
  assert.match(await viewer.row('backward').textContent(), /clock stepped back/)
  await viewer.row('backward').click()
  assert.match(await viewer.panel.textContent(), /clock stepped back.*09:00:05\.000.*09:00:04\.990/s)
})

pageTest('old-open-span: the picture is the same whenever the file is opened', async ({ viewer, server }) => {
  const log = begin().startSubCall(program, call('done')).wait(800).settleSubCall(program, call('done'), 'ok')
  const text = log.startSubCall(program, call('open')).take()
  const pictures = []
  for (const now of ['2026-01-05T09:00:30Z', '2026-02-05', '2031-01-01']) {
    await viewer.page.clock.setFixedTime(now)
    await viewer.visit()
    await viewer.visitLog(server, text, '#tab=waterfall&scale=clock')
    pictures.push([await viewer.visibleLanes(), await viewer.list.textContent()])
  }
  assert.deepEqual(
    pictures[0][0].map(lane => lane.timing),
    ['measured', 'running'],
  )
  assert.deepEqual(pictures.slice(1), [pictures[0], pictures[0]])
})
