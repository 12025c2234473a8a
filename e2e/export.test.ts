// What the Export panel saves, and whether each file opens again.

import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { decodedReport, markedLog, MARKER, MARKUP, openReport } from './support/exports.js'
import { pageTest } from './support/page-test.js'
import { writeFolder } from './support/sessions.js'

async function save(viewer, context, choice) {
  if (!(await viewer.button(choice).count())) await viewer.button('Export').click()
  const [download] = await Promise.all([viewer.page.waitForEvent('download'), viewer.button(choice).click()])
  const name = download.suggestedFilename()
  const path = join(writeFolder(context, {}), name)
  await download.saveAs(path)
  return { name, path, text: readFileSync(path, 'utf8') }
}

async function views(viewer) {
  await viewer.showTab('Trajectory')
  const cells = await viewer.cells()
  await viewer.showTab('Waterfall')
  return { cells, lanes: await viewer.visibleLanes(), counts: await viewer.counts() }
}

/** Draws an SVG as an image, and reads it as XML. */
const picture = (page, svg) =>
  page.evaluate(async svg => {
    const image = Object.assign(new Image(), { src: '/picture.svg' })
    await image.decode()
    const parsed = new DOMParser().parseFromString(svg.replace(/<style>.*<\/style>/s, ''), 'image/svg+xml')
    const timings = [...parsed.querySelectorAll('.bar, .failed')].map(bar => bar.getAttribute('data-timing'))
    return {
      width: image.naturalWidth,
      timings,
      text: parsed.documentElement.textContent,
      images: parsed.querySelectorAll('img').length,
    }
  }, svg)

pageTest(
  'x offers a Chrome trace that keeps overlapping and running calls apart',
  async ({ viewer, server, context }) => {
    await viewer.visitLog(server, markedLog())
    await viewer.press('x')
    await viewer.button('Chrome trace events').waitFor()
    const { name, text } = await save(viewer, context, 'Chrome trace events')
    const { traceEvents } = JSON.parse(text)
    const eventOf = tool => traceEvents.find(event => event.name.startsWith(tool))
    const read = eventOf('read')
    const grep = eventOf('grep')
    const bash = eventOf('bash')
    assert.match(name, /^[a-z\d-]+-2026-\d\d-\d\d\.trace\.json$/)
    assert.deepEqual([read.ph, read.dur, grep.ph, grep.dur, grep.ts - read.ts], ['X', 300_000, 'X', 600_000, 100_000])
    assert.notEqual(read.tid, grep.tid)
    assert.deepEqual([bash.name, bash.ph, bash.dur], ['bash (running)', 'B', undefined])
  },
)

pageTest('the SVG loads as an image, of the run or of the selected turn', async ({ viewer, server, context }) => {
  await viewer.visitLog(server, markedLog())
  const whole = await save(viewer, context, 'Waterfall as SVG')
  server.files.set('/picture.svg', whole.text)
  const { text, ...drawn } = await picture(viewer.page, whole.text)
  assert.deepEqual(drawn, { width: 1200, timings: ['measured', 'measured', 'running'], images: 0 })
  assert.ok(text.includes('</script></text><img'))

  await viewer.cell(9).click()
  const turn = await save(viewer, context, 'Selected turn as SVG')
  assert.deepEqual((await picture(viewer.page, turn.text)).timings, ['running'])
})

pageTest('the snapshot opens again to the same views', async ({ viewer, context }) => {
  await viewer.open(markedLog())
  const before = await views(viewer)
  assert.deepEqual([before.cells.length, before.lanes.length], [9, 3])
  const { name, text } = await save(viewer, context, 'Snapshot as JSON')
  await viewer.open(text, name)
  assert.deepEqual(await views(viewer), before)
})

pageTest(
  'the report opens from disk with no request, and keeps markup as text',
  async ({ viewer, server, context }) => {
    await viewer.visitLog(server, markedLog())
    const before = await views(viewer)
    const { path, text } = await save(viewer, context, 'Report as HTML')
    assert.ok(decodedReport(text).includes(MARKER))
    const { report, check } = await openReport(context, viewer.page.context().browser(), path)
    await report.showTab('Trajectory')
    assert.ok((await report.cell(1).textContent()).includes(MARKUP))
    assert.equal(await report.page.locator('img').count(), 0)
    assert.deepEqual(await views(report), before)

    const again = await save(report, context, 'Snapshot as JSON')
    assert.equal(again.text, (await save(viewer, context, 'Snapshot as JSON')).text)
    assert.equal(await report.button('Report as HTML').count(), 0)
    check()
  },
)

pageTest(
  'a report without payloads keeps names, times and failures, and no other text',
  async ({ viewer, server, context }) => {
    const bare = ({ cells, lanes, counts }) => ({
      cells: cells.map(({ index, kind, duration, timing, isError }) => [index, kind, duration, timing, isError]),
      tools: cells.filter(cell => cell.kind.endsWith('tool')).map(cell => cell.name),
      lanes: lanes.map(({ timing, left, right }) => [timing, left, right]),
      counts,
    })
    await viewer.visitLog(server, markedLog())
    const before = await views(viewer)
    const { path, text } = await save(viewer, context, 'Report without payloads')
    assert.ok(!decodedReport(text).includes(MARKER))
    const { report, check } = await openReport(context, viewer.page.context().browser(), path)
    assert.deepEqual(bare(await views(report)), bare(before))
    assert.ok(!(await report.page.locator('body').innerText()).includes(MARKER))
    check()
  },
)
