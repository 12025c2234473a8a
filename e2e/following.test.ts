// The reader's place in a run that loads, grows or replays, and after leaving it for a while.

import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { LogWriter } from '../bench/log-writer.js'
import { LiveLog } from './support/live-log.js'
import { pageTest } from './support/page-test.js'
import { writeFolder } from './support/sessions.js'
import { busyTurns, story } from './support/story.js'

const longLog = turns => busyTurns(new LogWriter(), 1, turns).take()

async function addTurn(viewer, log) {
  log.addTurns(1)
  await viewer.page.locator(`[data-count=turns][data-value="${log.turns}"]`).waitFor({ state: 'attached' })
}

async function keyOfCell(viewer, number) {
  return viewer.cell(number).getAttribute('data-key')
}

pageTest('a row that a link names is in view once the log has loaded', async ({ viewer, server }) => {
  const log = longLog(400)
  await viewer.visitLog(server, log)
  const key = await keyOfCell(viewer, 30)
  // The row is the last that has arrived when the first rows are drawn.
  server.files.set('/slow.jsonl', (_, response) => {
    const cut = log.indexOf('\n', log.indexOf('file 5.0')) + 1
    response.write(log.slice(0, cut))
    setTimeout(() => response.end(log.slice(cut)), 400)
  })
  await viewer.visit(`?src=/slow.jsonl&follow=1#row=${key}`)
  await viewer.page.locator('[data-count=turns][data-value="400"]').waitFor()
  assert.ok(await viewer.isInView(viewer.cell(30)))
})

pageTest('a link to a row that the scale does not draw leads to a view that does', async ({ viewer, server }) => {
  await viewer.visitLog(server, story())
  const key = await keyOfCell(viewer, 8)
  await viewer.page.goto('about:blank')
  await viewer.visit(`?src=/log.jsonl#tab=waterfall&row=${key}`)
  await viewer.selected.filter({ hasText: 'Mend the build' }).waitFor()
  await viewer.page.waitForURL(/top=/)
  await viewer.page.goBack()
  assert.equal(viewer.page.url(), 'about:blank')
})

pageTest('a reader who has left the tail is offered the new rows', async ({ viewer, server }) => {
  const log = new LiveLog(server).addTurns(4)
  await viewer.visit(`${log.address}#tab=waterfall&scale=clock`)
  await viewer.row('file 4.19').waitFor()
  await viewer.showTab('Trajectory')
  await viewer.scrollTo(0.3)
  await addTurn(viewer, log)
  await viewer.page.getByRole('button', { name: '25 new rows' }).click()
  await addTurn(viewer, log)
  assert.ok(await viewer.isInView(viewer.cell(log.lastCell)))
})

for (const isPinned of [false, true]) {
  const clock = isPinned ? 'a pinned clock' : 'the clock'
  pageTest(`finished bars stay still on ${clock} while the log grows`, async ({ viewer, server }) => {
    const log = new LiveLog(server).addTurns(2)
    await viewer.visit(`${log.address}#tab=waterfall&scale=clock`)
    await viewer.row('file 2.19').waitFor()
    await viewer.scrollTo(0.3)
    if (isPinned) await viewer.press('v')
    const bars = async () => [await viewer.bar('file 1.15'), await viewer.bar('file 2.3')]
    const before = await bars()
    for (let turn = 0; turn < 3; turn++) await addTurn(viewer, log)
    assert.deepEqual(await bars(), before)
  })
}

pageTest('Follow recovers from a request that hangs', async ({ viewer, server }) => {
  const log = new LiveLog(server).addTurns(1)
  await viewer.visit('?src=/live.jsonl')
  await viewer.loaded()
  const hung = new Promise(resolve => server.files.set('/live.jsonl', resolve))
  await viewer.button('Follow').click()
  await hung
  await addTurn(viewer, log)
  assert.equal(await viewer.cell(log.lastCell).count(), 1)
})

pageTest('a replay ends at the end, and one stopped early returns to the place before', async ({ viewer, server }) => {
  await viewer.visitLog(server, longLog(6))
  await viewer.scrollTo(0.5)
  const before = await viewer.topRow()
  await viewer.press('r')
  await viewer.cell(1).waitFor()
  await viewer.press('r')
  assert.deepEqual(await viewer.topRow(), before)
  assert.equal(await viewer.page.getByRole('button', { name: /new row/ }).count(), 0)

  await viewer.press('r', '>', '>', '>', '>')
  await viewer.button('Play').waitFor()
  assert.ok(await viewer.isInView(viewer.cell(6 * 23)))
})

pageTest('a reload keeps the top of the list under a far selection, and the folds', async ({ viewer, server }) => {
  await viewer.visitLog(server, longLog(6))
  await viewer.cell(2).locator('.sl-twisty').click()
  await viewer.list.focus()
  await viewer.press('End')
  await viewer.page.waitForURL(/top=/)
  const atEnd = viewer.page.url()
  await viewer.scrollTo(0)
  await viewer.page.waitForURL(url => url.href !== atEnd)
  const before = await viewer.numbers()
  await viewer.page.reload()
  await viewer.loaded()
  assert.deepEqual(await viewer.numbers(), before)
  assert.deepEqual(before.slice(0, 3), [1, 2, 23])
})

function recording(name) {
  const folder = join('tests/agents/recordings', name)
  const logs = readdirSync(folder, { recursive: true }).filter(path => /\.jsonl$/.test(path))
  return Object.fromEntries(logs.map(path => [path, readFileSync(join(folder, path))]))
}

const FAMILIES = {
  dsh: () => recording('dsh/subagent-foreground'),
  'Claude Code': () => recording('claude-code/subagent-foreground'),
  'Copilot CLI': () => recording('copilot-cli/subagent-foreground'),
}

for (const [agent, files] of Object.entries(FAMILIES)) {
  pageTest(`g on a row of a subagent of ${agent} shows it alone, and goes back`, async ({ viewer, context }) => {
    await viewer.visitSample()
    await viewer.drop(writeFolder(context, files()))
    await viewer.sampleBadge.waitFor({ state: 'detached' })
    await viewer.loaded()
    if (await viewer.page.getByRole('grid').isVisible()) await viewer.press('Escape')
    await viewer.search.fill('e')
    const nestedCall = viewer.page.locator('[data-kind=subtool], [data-kind=tool][data-index*="."]').first()
    await nestedCall.click()
    const label = await nestedCall.locator('.sl-text').textContent()
    const whole = await viewer.page.getByRole('treeitem').allTextContents()

    await viewer.press('g')
    await viewer.page.getByRole('button', { name: /Started by/ }).waitFor()
    const ownCalls = await viewer.page.locator('[data-kind=tool] .sl-text').allTextContents()
    assert.equal(ownCalls[0], label)
    assert.equal((await viewer.counts()).calls, ownCalls.length)

    await viewer.press('g')
    assert.deepEqual(await viewer.page.getByRole('treeitem').allTextContents(), whole)
    assert.deepEqual([await viewer.search.inputValue(), await viewer.selected.count()], ['e', 1])
    await viewer.page.goBack()
    await viewer.page.getByRole('button', { name: /Started by/ }).waitFor()
  })
}

pageTest('Changes keeps its place through Show more, and through a row and Back', async ({ viewer, server }) => {
  const log = new LogWriter().startTurn('Edit it')
  for (let number = 0; number < 30; number++) {
    const edit = { file_path: 'many.go', old_string: `old ${number}`, new_string: `new ${number}` }
    const call = { id: `edit-${number}`, name: 'edit', arguments: edit }
    log.startStep().wait(10).reply('', [call]).wait(10).result(call, 'ok').endStep()
  }
  await viewer.visitLog(server, log.endTurn().take(), '#panel=changes')
  await viewer.page
    .getByRole('button', { name: /many.go/ })
    .first()
    .click()
  const scrollTop = () => viewer.page.locator('.sl-panel-body').evaluate(body => body.scrollTop)
  await viewer.button('Show more').scrollIntoViewIfNeeded()
  const before = await scrollTop()
  await viewer.button('Show more').click()
  await viewer.painted()
  assert.ok(before > 0)
  assert.equal(await scrollTop(), before)

  await viewer.cell(3).click()
  await viewer.page.getByRole('region', { name: 'Inspector' }).waitFor()
  await viewer.page.goBack()
  await viewer.panel.getByText('new 29').waitFor()
  await viewer.painted()
  assert.equal(await scrollTop(), before)
})

pageTest('a slow request passes a filter as a row of its own, and Clear lifts all', async ({ viewer, server }) => {
  await viewer.visitLog(server, story(), '#slower=250')
  await viewer.page.getByText('6 matches').waitFor()
  const names = await viewer.page.locator('[role=treeitem]:not([data-turn]) .sl-name').allTextContents()
  assert.deepEqual(names, ['Model', 'run_code', 'bash', 'Model', 'run_code', 'bash'])
  await viewer.button('Clear').click()
  assert.equal((await viewer.numbers()).length, 14)
})
