// Large logs, judged by counts and bytes and never by time.

import assert from 'node:assert/strict'
import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { SHAPES } from '../bench/generate.js'
import { LogWriter } from '../bench/log-writer.js'
import { logFile } from '../bench/logs.js'
import { threeSubCalls } from './support/logs.js'
import { scriptBytes, wasmBytes } from './support/memory.js'
import { pageTest } from './support/page-test.js'

async function openFile(viewer, path, subCalls) {
  await viewer.page.setInputFiles('input[type=file]', path)
  await viewer.page.locator(`[data-count=sub-calls][data-value="${subCalls}"]`).waitFor()
  await viewer.idle()
}

function temporaryFile(context, text) {
  const folder = mkdtempSync(join(tmpdir(), 'sublane-'))
  context.after(() => rmSync(folder, { recursive: true }))
  writeFileSync(join(folder, 'session.jsonl'), text)
  return join(folder, 'session.jsonl')
}

pageTest('opening a large log and then a small one twenty times does not grow memory', async ({ viewer, context }) => {
  const large = await logFile({ subCalls: 10_000, shape: 'many-turns' })
  const small = temporaryFile(context, threeSubCalls())
  const session = await viewer.page.context().newCDPSession(viewer.page)
  const heldAfter = async rounds => {
    for (let round = 0; round < rounds; round++) {
      await openFile(viewer, large, 10_000)
      await openFile(viewer, small, 3)
    }
    await session.send('HeapProfiler.collectGarbage')
    return { wasm: await wasmBytes(viewer.page), script: await scriptBytes(session) }
  }
  await viewer.visitSample()
  // The first rounds fill the allocator's pools and the engine's caches.
  const before = await heldAfter(4)
  const after = await heldAfter(20)
  context.diagnostic(JSON.stringify({ before, after }))
  // The log is 7 MB, so these margins are passed if a round keeps a fiftieth of it.
  assert.ok(after.wasm - before.wasm < 2e6, `WebAssembly memory went from ${before.wasm} to ${after.wasm}`)
  assert.ok(after.script - before.script < 1e6, `the JavaScript heap went from ${before.script} to ${after.script}`)
})

for (const shape of SHAPES) {
  pageTest(
    `${shape}: 100,000 sub-calls take fewer than 3,000 elements in every view, with any panel`,
    async ({ viewer }) => {
      await viewer.visitSample()
      await openFile(viewer, await logFile({ subCalls: 100_000, shape }), 100_000)
      for (const view of ['Trajectory', 'Dispatch', 'Clock']) {
        await viewer.showTab(view === 'Trajectory' ? view : 'Waterfall')
        if (view !== 'Trajectory') await viewer.button(view).click()
        await viewer.scrollTo(0)
        // The inspector shows a parent, since that has the most to list.
        for (const opener of [viewer.row('run_code').first(), viewer.button('Time'), viewer.button('Keys')]) {
          await opener.click()
          await viewer.page.locator('.sl-panel').waitFor()
          await viewer.scrollTo(0.6)
          const rows = await viewer.page.getByRole('treeitem').count()
          const elements = await viewer.elementCount()
          assert.ok(rows > 20 && elements < 3000, `${view}, ${opener}: ${rows} rows, ${elements} elements`)
        }
      }
    },
  )
}

pageTest('a failure far smaller than a pixel shows in the overview and in a folded row', async ({ viewer }) => {
  const parent = { id: 'program', name: 'run_code', arguments: {} }
  const log = new LogWriter().startTurn('Work').startStep().reply('', [parent])
  for (let number = 0; number < 5000; number++) {
    const call = { id: `program:code:${number}`, name: 'read', arguments: {} }
    const fails = number === 3750
    log
      .startSubCall(parent, call)
      .wait(fails ? 1 : 100)
      .settleSubCall(parent, call, '', fails)
  }
  await viewer.open(log.result(parent, 'ok').endStep().endTurn().take())
  await viewer.showTab('Waterfall')
  await viewer.button('Clock').click()
  await viewer.row('run_code').locator('.sl-twisty').click()
  for (const drawing of [viewer.page.locator('.sl-overview'), viewer.row('5,000 sub-calls').locator('.sl-lane')]) {
    const mark = drawing.locator('.sl-paint-failed')
    const box = await mark.boundingBox()
    const whole = await drawing.boundingBox()
    assert.ok(box.width >= 1 && box.width < 8, `the mark is ${box.width}px wide`)
    assert.ok(Math.abs((box.x - whole.x) / whole.width - 0.75) < 0.02, 'it stands where the failure happened')
    assert.ok(
      await mark.evaluate(mark => mark === [...mark.closest('svg').querySelectorAll('path, rect')].at(-1)),
      'nothing covers it',
    )
  }
})

pageTest('cancelling a load keeps the rows read so far, under a warning', async ({ viewer, server }) => {
  const log = readFileSync(await logFile({ subCalls: 10_000, shape: 'many-turns' }))
  let sendRest
  // The second half is held back, so the load cannot end before the click.
  server.files.set('/slow.jsonl', (_, response) => {
    response.write(log.subarray(0, log.length >> 1))
    sendRest = () => response.end(log.subarray(log.length >> 1))
  })
  await viewer.visit('?src=/slow.jsonl')
  await viewer.row('src/file-1.ts').waitFor()
  await viewer.button('Cancel').click()
  sendRest()
  await viewer.idle()
  assert.match(await viewer.warnings.textContent(), /Line \d+: Loading was cancelled here/)
  assert.ok(await viewer.row('src/file-1.ts').isVisible())
  const { subCalls } = await viewer.counts()
  assert.ok(subCalls > 0 && subCalls < 6000, `${subCalls} sub-calls`)
})

pageTest('a file over the size limit is refused unread, and what was open stays', async ({ viewer, context }) => {
  const path = temporaryFile(context, threeSubCalls('Too large'))
  truncateSync(path, 1536 * 2 ** 20 + 1)
  await viewer.open(threeSubCalls())
  const cells = await viewer.cells()
  const before = await wasmBytes(viewer.page)
  await viewer.page.setInputFiles('input[type=file]', path)
  assert.match(await viewer.alert.textContent(), /session\.jsonl.*over the size limit of 1,536 MiB/)
  assert.ok((await wasmBytes(viewer.page)) - before < 8e6, 'the file was not taken into memory')
  assert.deepEqual(await viewer.cells(), cells)
})
