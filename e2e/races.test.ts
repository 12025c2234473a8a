// A second input during the first, and files that change while they are followed.

import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { LogWriter } from '../bench/log-writer.js'
import { threeSubCalls } from './support/logs.js'
import { zip } from './support/packing.js'
import { pageTest } from './support/page-test.js'
import { withHeader } from './support/sessions.js'
import { busyTurns } from './support/story.js'

const turns = count => busyTurns(new LogWriter(), 1, count).take()
const subCalls = (viewer, count) => viewer.page.locator(`[data-count=sub-calls][data-value="${count}"]`).waitFor()
const waiting = viewer => viewer.page.getByRole('status').filter({ hasText: 'Waiting for the log' })

/** Serves the first half of a log. The function that is returned sends the rest. */
function stall(server, log) {
  let response
  server.files.set('/slow.jsonl', (_, opened) => {
    response = opened
    response.write(log.slice(0, log.length / 2))
  })
  return () => response.end(log.slice(log.length / 2))
}

pageTest('a file opened after a second session was picked is the one shown', async ({ viewer }) => {
  const session = id => withHeader(threeSubCalls(`Session ${id}`), { id })
  await viewer.visitSample()
  await viewer.choose(zip({ 'a.jsonl': session('a'), 'b.jsonl': session('b') }), 'two.zip')
  await viewer.page.getByRole('link', { name: 'Session b', exact: true }).click()
  await viewer.row('Session b').waitFor()
  await viewer.choose(turns(8))
  await subCalls(viewer, 160)
  await viewer.idle()
  assert.equal((await viewer.counts()).subCalls, 160)
})

pageTest('a text file that is opened during a load does not stop it', async ({ viewer, server }) => {
  const sendRest = stall(server, turns(40))
  await viewer.visit('?src=/slow.jsonl')
  await viewer.row('Task 1').first().waitFor()
  await viewer.choose('Buy milk.', 'notes.txt')
  assert.match(await viewer.alert.textContent(), /notes\.txt/)
  assert.equal(await viewer.progress.count(), 1)
  sendRest()
  await subCalls(viewer, 800)
})

pageTest(
  'a log that its server calls finished is read to its end, and followed no more',
  async ({ viewer, server }) => {
    server.files.set('/run.jsonl', turns(1))
    await viewer.visit('?src=/run.jsonl&follow=1')
    await subCalls(viewer, 20)
    const follow = pressed => viewer.page.getByRole('button', { name: 'Follow', exact: true, pressed })
    await follow(true).waitFor()
    server.files.set('/run.jsonl', (_, response) => response.setHeader('sublane-finished', 'true').end(turns(2)))
    await follow(false).waitFor()
    await subCalls(viewer, 40)
    assert.equal(await waiting(viewer).count(), 0)
  },
)

pageTest('a pasted word does not stop following', async ({ viewer, server }) => {
  await viewer.visitLog(server, turns(1), '&follow=1')
  await viewer.paste('milk')
  await viewer.alert.waitFor()
  server.files.set('/log.jsonl', turns(2))
  await subCalls(viewer, 40)
  assert.equal(await viewer.button('Follow').getAttribute('aria-pressed'), 'true')
})

pageTest(
  'following waits for a file that is missing, empty or silent, and says so',
  async ({ viewer, server }) => {
    await viewer.visit('?src=/log.jsonl&follow=1')
    await waiting(viewer).filter({ hasText: '404' }).waitFor()
    server.files.set('/log.jsonl', '')
    await waiting(viewer).filter({ hasText: 'empty' }).waitFor()
    server.files.set('/log.jsonl', turns(1))
    await subCalls(viewer, 20)
    server.files.set('/log.jsonl', () => undefined)
    await waiting(viewer).filter({ hasText: 'silent' }).waitFor()
    server.files.set('/log.jsonl', turns(2))
    await subCalls(viewer, 40)
    await waiting(viewer).waitFor({ state: 'detached' })
    assert.equal(await viewer.alert.count(), 0)
  },
  { allow: /Failed to load resource/ },
)

pageTest(
  'a followed file that is replaced, by one as long or a longer one, shows the new content alone',
  async ({ viewer, server }) => {
    await viewer.visitLog(server, threeSubCalls('First'), '&follow=1')
    for (const prompt of ['Other', 'A much longer prompt']) {
      server.files.set('/log.jsonl', threeSubCalls(prompt))
      await viewer.row(prompt).waitFor()
      assert.deepEqual([await viewer.numbers(), await viewer.warnings.count()], [[1, 2, 3, 4, 5, 6], 0])
    }
  },
)

async function exportedCalls(viewer, afterClick = () => undefined) {
  await viewer.button('Export').click()
  const download = viewer.page.waitForEvent('download')
  await viewer.button('Snapshot as JSON').click()
  afterClick()
  return JSON.parse(readFileSync(await (await download).path(), 'utf8')).nodes.filter(node => node.kind === 'call')
    .length
}

pageTest('an export during a load or a replay is of the whole run', async ({ viewer, server }) => {
  const sendRest = stall(server, turns(40))
  await viewer.visit('?src=/slow.jsonl')
  await viewer.row('Task 1').first().waitFor()
  assert.equal(await exportedCalls(viewer, sendRest), 840)
  await viewer.press('Escape', 'r', 'p')
  assert.equal(await exportedCalls(viewer), 840)
})

pageTest('a transcript that is replayed to its end is the same as the opened file', async ({ viewer }) => {
  await viewer.open(
    readFileSync('fuzz/seeds/claude/run.jsonl', 'utf8')
      .split(/(?<=\n)/)
      .slice(0, -5)
      .join(''),
  )
  const whole = await viewer.list.textContent()
  await viewer.button('Replay').click()
  const slider = viewer.page.getByRole('slider')
  await slider.fill(await slider.getAttribute('max'))
  await viewer.button('Play').waitFor()
  assert.equal(await viewer.list.textContent(), whole)
})
