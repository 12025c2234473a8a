import assert from 'node:assert/strict'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { threeSubCalls } from './support/logs.js'
import { pageTest } from './support/page-test.js'

const log = threeSubCalls('My own prompt')

async function assertShowsTheLog(viewer) {
  await viewer.loaded()
  const cells = await viewer.cells()
  assert.equal(cells[0].text, 'My own prompt')
  assert.deepEqual(await viewer.counts(), { turns: 1, steps: 2, calls: 1, subCalls: 3 })
  assert.equal(await viewer.alert.count(), 0)
}

pageTest('a chosen file opens whatever its name, and nothing is sent', async ({ viewer }) => {
  await viewer.visitSample()
  const requests = []
  viewer.page.on('request', request => requests.push(request.url()))
  await viewer.choose(log, 'holiday.png')
  await assertShowsTheLog(viewer)
  // The browser fetches the page's own icon when it likes.
  assert.deepEqual(
    requests.filter(address => !address.endsWith('/icon.svg')),
    [],
  )
})

pageTest('a dropped file opens', async ({ viewer, context }) => {
  const folder = mkdtempSync(join(tmpdir(), 'sublane-drop-'))
  context.after(() => rmSync(folder, { recursive: true }))
  writeFileSync(join(folder, 'session.jsonl'), log)
  await viewer.visitSample()
  await viewer.drop(join(folder, 'session.jsonl'))
  await assertShowsTheLog(viewer)
})

pageTest('pasted text opens', async ({ viewer }) => {
  await viewer.visitSample()
  await viewer.paste(log)
  await assertShowsTheLog(viewer)
})

pageTest('?src= opens a URL', async ({ viewer, server }) => {
  server.files.set('/logs/session.jsonl', log)
  await viewer.visit(`?src=${encodeURIComponent(`${server.origin}/logs/session.jsonl`)}`)
  await assertShowsTheLog(viewer)
})

pageTest('a progress bar shows while a log arrives, and goes when it is read', async ({ viewer, server }) => {
  const arriving = new Promise(resolve =>
    server.files.set('/slow.jsonl', (_, response) => {
      response.writeHead(200, { 'content-length': log.length }).write(log.slice(0, 1000))
      resolve(response)
    }),
  )
  await viewer.visit('?src=slow.jsonl')
  const response = await arriving
  await viewer.progress.waitFor()
  assert.equal(await viewer.page.locator('.sublane[aria-busy]').getAttribute('aria-busy'), 'true')
  response.end(log.slice(1000))
  await assertShowsTheLog(viewer)
  assert.equal(await viewer.progress.count(), 0)
})

pageTest("a host's snapshot opens", async ({ viewer }) => {
  const call = (callId, name) => ({ callId, name, argsRaw: '{}', turn: 1, step: 1, time: 1000 })
  const snapshot = { nodes: [], runningCalls: [call('p', 'run_code')], codeDispatches: { p: [call('c', 'grep')] } }
  await viewer.open(JSON.stringify(snapshot, null, 2))
  assert.deepEqual(
    (await viewer.cells()).map(cell => [cell.kind, cell.name, cell.duration]),
    [
      ['tool', 'run_code', '—'],
      ['subtool', 'grep', '—'],
    ],
  )
})

pageTest('the first screen says what Sublane is for, until a log is opened', async ({ viewer }) => {
  await viewer.visitSample()
  const purpose = viewer.page.getByText('See what an AI agent did, and where the time went.')
  assert.ok(await purpose.isVisible())
  await viewer.choose(log, 'session.jsonl')
  await assertShowsTheLog(viewer)
  assert.equal(await purpose.count(), 0)
})
