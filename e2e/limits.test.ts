// Inputs that are too much: each gets a message, and the page goes on working.

import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { LogWriter } from '../bench/log-writer.js'
import { launch, openTab } from './support/browser.js'
import { threeSubCalls } from './support/logs.js'
import { zstd } from './support/packing.js'
import { pageTest } from './support/page-test.js'
import { serve } from './support/server.js'
import { writeFolder } from './support/sessions.js'
import { Viewer } from './support/viewer.js'

const MEBIBYTE = 1 << 20
const MEMORY = 48 * MEBIBYTE
const WASM_PAGE = 1 << 16

pageTest('a small zstd file that unpacks to 4 GiB is refused by name, and the open log stays', async ({ viewer }) => {
  const file = Buffer.concat([
    zstd(threeSubCalls('Too large')),
    ...Array(512).fill(zstd(Buffer.alloc(8 * MEBIBYTE, 'a'))),
  ])
  assert.ok(file.length < MEBIBYTE)
  await viewer.open(threeSubCalls())
  const before = await viewer.cells()
  await viewer.choose(file, 'large.jsonl.zstd')
  assert.match(await viewer.alert.textContent(), /large\.jsonl\.zstd.*limit on unpacked size/)
  await viewer.idle()
  assert.deepEqual(await viewer.cells(), before)
})

/** A log of `count` sub-calls, each with a result of `bytes`. */
function logOf(count, bytes) {
  const program = { id: 'program', name: 'run_code', arguments: {} }
  const log = new LogWriter().startTurn('Too large').startStep().reply('', [program])
  for (let place = 0; place < count; place++) {
    const call = { id: `call-${place}`, name: 'read', arguments: { place } }
    log.startSubCall(program, call).wait(1).settleSubCall(program, call, 'a'.repeat(bytes))
  }
  return log.take()
}

test('running out of memory gives a message, and another file then opens', { timeout: 120_000 }, async context => {
  const server = await serve(fileURLToPath(new URL('../dist', import.meta.url)))
  context.after(() => server.close())
  const browser = await launch([`--js-flags=--wasm-max-mem-pages=${MEMORY / WASM_PAGE}`])
  context.after(() => browser.close())
  for (const [name, count, bytes] of [
    ['many small lines', 130_000, 10],
    ['long lines', 3000, 20_000],
    ['one huge line', 1, MEMORY],
  ]) {
    await context.test(name, async context => {
      const { page, problems } = await openTab(browser, server.origin)
      context.after(() => problems.forEach(problem => context.diagnostic(problem)))
      const viewer = new Viewer(page)
      await viewer.visitSample()
      await viewer.drop(join(writeFolder(context, { 'large.jsonl': logOf(count, bytes) }), 'large.jsonl'))
      assert.match(await viewer.alert.textContent(), /not enough memory/)
      await viewer.choose(threeSubCalls('The next log'))
      await viewer.row('The next log').waitFor()
      await viewer.alert.waitFor({ state: 'hidden' })
      assert.deepEqual(problems, [])
    })
  }
})
