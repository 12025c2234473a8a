import assert from 'node:assert/strict'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { LogWriter } from '../bench/log-writer.js'
import { threeSubCalls } from './support/logs.js'
import { zip, zstd } from './support/packing.js'
import { pageTest } from './support/page-test.js'
import { family, parentLog, withHeader, writeFolder } from './support/sessions.js'
import { readShared, withoutShared } from './support/shared.js'
import { Table } from './support/table.js'

/** The words of each entry in the list, once every session has been read. */
async function listed(viewer) {
  const entries = viewer.panel.locator('.sl-session')
  await entries.first().waitFor()
  await entries.getByText('…', { exact: true }).first().waitFor({ state: 'hidden' })
  return entries.evaluateAll(entries =>
    entries.map(entry => [...entry.querySelectorAll('button, span, p')].map(part => part.textContent).filter(Boolean)),
  )
}

const titles = async viewer => (await listed(viewer)).map(([title]) => title)
const origin = viewer => viewer.page.locator('.sl-origin')

async function shows(viewer, text) {
  await viewer.row(text).first().waitFor()
  await viewer.idle()
}

async function chooseWith(viewer, button, paths) {
  const [chooser] = await Promise.all([viewer.page.waitForEvent('filechooser'), viewer.button(button).click()])
  await chooser.setFiles(paths)
}

pageTest('a ZIP opens on its root, and lists title, date, length and failures', async ({ viewer }) => {
  await viewer.open(zip({ ...family(), '__MACOSX/._session.jsonl': '\0\x05\x16\x07' }), 'export.zip')
  await shows(viewer, 'Review the project')
  await viewer.button('Sessions').click()
  assert.deepEqual(await listed(viewer), [
    ['Review the project', '2026-01-05 09:00', '1 failed', '5s'],
    ['Read the tests', '2026-01-05 09:00', '1.5s'],
    ['Read the manual', '2026-01-05 09:00', '1.5s'],
  ])
  assert.equal(await viewer.warnings.count(), 0)

  await viewer.button('Read the manual').click()
  await shows(viewer, 'Task for child-of-manual')
  assert.deepEqual(await viewer.panel.getByRole('button', { pressed: true }).allTextContents(), ['Read the manual'])
  assert.equal(
    await viewer.page.evaluate(() => document.activeElement.textContent),
    'Read the manual',
    'the focus stays',
  )
  assert.equal(await viewer.page.title(), 'Read the manual · Sublane')

  await viewer.choose(threeSubCalls('A lone log'))
  await shows(viewer, 'A lone log')
  assert.equal(await viewer.button('Sessions').or(origin(viewer)).or(viewer.panel).count(), 0)
})

pageTest(
  'at 360 pixels the search box has room, and the list stays put when a child opens',
  async ({ viewer, server }) => {
    await viewer.visitLog(server, zip(family()), '#panel=sessions')
    assert.ok((await viewer.search.boundingBox()).width > 150)
    const before = await viewer.panel.boundingBox()
    await viewer.button('Read the tests').click()
    await shows(viewer, 'Task for child-of-tests')
    assert.deepEqual(await viewer.panel.boundingBox(), before)
    assert.equal(await viewer.page.evaluate(() => document.documentElement.scrollWidth), 360)
  },
  { tab: { viewport: { width: 360, height: 740 } } },
)

pageTest(
  'a child stands beneath its call, says when the link is inferred, and opens alone',
  async ({ viewer, server }) => {
    await viewer.visitLog(server, zip(family()))
    for (const [label, id, evidence] of [
      ['Read the tests', 'child-of-tests', /log names it/],
      ['Read the manual', 'child-of-manual', /inferred/],
    ]) {
      await viewer.row(`Subagent · ${label}`).click()
      assert.match(await viewer.panel.textContent(), evidence)
      await viewer.button('Open its log alone').click()
      await origin(viewer).waitFor()
      await shows(viewer, `Task for ${id}`)
      await viewer.button('← Started by Review the project').click()
      await shows(viewer, 'Review the project')
      assert.equal(await origin(viewer).count(), 0)
      assert.ok(await viewer.list.evaluate(list => list.matches(':focus')))
    }
  },
)

pageTest('a child is reached and left by key, by Back and by a link', async ({ viewer, server }) => {
  await viewer.visitLog(server, zip(family()))
  await viewer.row('Read the manual').first().click()
  await viewer.press('g')
  await origin(viewer).waitFor()
  await viewer.page.goBack()
  await origin(viewer).waitFor({ state: 'detached' })
  assert.match(await viewer.selected.textContent(), /Read the manual/)
  await viewer.page.goForward()
  await origin(viewer).waitFor()

  await viewer.page.reload()
  await origin(viewer).waitFor()
  await shows(viewer, 'Task for child-of-manual')
  await viewer.press('g')
  await shows(viewer, 'Review the project')
  assert.match(await viewer.selected.textContent(), /Read the manual/)
})

/** Three hundred turns, of which the last starts a subagent. */
function longLog(name, header) {
  const log = new LogWriter()
  const call = { id: 'call', name: 'subagent', arguments: { description: 'Go on' } }
  for (let turn = 1; turn < 300; turn++) log.startTurn(`${name} turn ${turn}.`).endTurn()
  log
    .startTurn('Last')
    .startStep()
    .reply('', [call])
    .wait(100)
    .result(call, 'Session long-child has ended.')
    .endStep()
    .endTurn()
  return withHeader(log.take(), header)
}

pageTest('a long child opens at its top, and the way back scrolls to the call', async ({ viewer, server }) => {
  const child = longLog('Child', { id: 'long-child', parentSession: 'long-parent', origin: 'subagent' })
  await viewer.visitLog(server, zip({ 'parent.jsonl': longLog('Parent', { id: 'long-parent' }), 'child.jsonl': child }))
  await viewer.press('/', ...'long-child has ended', 'Enter', 'Escape', 'g')
  await origin(viewer).waitFor()
  await shows(viewer, 'Child turn 1.')
  await viewer.press('g')
  await viewer.selected.filter({ hasText: 'Go on' }).waitFor()
  assert.ok(await viewer.isInView(viewer.selected))
})

pageTest('a session that cannot be read says why, and the one on show stays chosen', async ({ viewer, context }) => {
  const folder = writeFolder(context, family())
  await viewer.visitSample()
  await viewer.drop(folder)
  await viewer.button('Sessions').click()
  await listed(viewer)
  rmSync(join(folder, 'subagents'), { recursive: true })
  for (let attempt = 0; attempt < 2; attempt++) {
    await viewer.button('Read the tests').click()
    assert.match(await viewer.alert.textContent(), /child-of-tests/)
    await viewer.button('Dismiss').click()
  }
  assert.deepEqual(await viewer.panel.getByRole('button', { pressed: true }).allTextContents(), ['Review the project'])
  await shows(viewer, 'Review the project')
})

pageTest(
  "dsh's own export links its subagent",
  async ({ viewer }) => {
    await viewer.open(readShared('corpus/dsh/recorded/export.zip'), 'export.zip')
    const counts = await viewer.counts()
    await viewer.press('b')
    assert.deepEqual((await titles(viewer)).slice(1), ['Find TODO comments'])
    await viewer.button('Find TODO comments').click()
    await origin(viewer).getByRole('button').click()
    await viewer.selected.filter({ hasText: 'subagent' }).waitFor()
    assert.deepEqual(await viewer.counts(), counts)
    assert.equal(await viewer.warnings.count(), 0)
  },
  { skip: withoutShared },
)

const session = (prompt, id, day) => withHeader(threeSubCalls(prompt), { id, createdAt: Date.UTC(2026, 0, day) })

const FOLDER_WAYS = {
  dropped: (viewer, folder) => viewer.drop(folder),
  chosen: (viewer, folder) => chooseWith(viewer, 'Open a folder', folder),
}

for (const [way, open] of Object.entries(FOLDER_WAYS)) {
  pageTest(
    `a ${way} folder lists the highest version of each session, the newest first`,
    async ({ viewer, context }) => {
      const folder = writeFolder(context, {
        'one/session.jsonl': session('Version 0', 'one', 1),
        'one/session.v2.jsonl': session('Version 2', 'one', 1),
        'one/session.v10.jsonl.zstd': zstd(session('Version 10', 'one', 1)),
        'two/session.jsonl': session('The newest', 'two', 2),
        'two/.DS_Store': '\0\0\0\x01Bud1',
      })
      await viewer.visitSample()
      await open(viewer, folder)
      const table = new Table(viewer.page)
      await table.filled()
      assert.deepEqual(await table.titles(), ['The newest', 'Version 10'])
      await table.link('Version 10').click()
      assert.equal(await viewer.warnings.count(), 0)
      await shows(viewer, 'Version 10')
    },
  )
}

pageTest(
  'several files open at once, gzip among them, and one that is no log is counted',
  async ({ viewer, context }) => {
    const files = {
      'a.jsonl': session('Plain', 'a', 1),
      'b.jsonl.gz': gzipSync(session('Gzipped', 'b', 2)),
      'c.json': '{"name": "app"}',
    }
    const folder = writeFolder(context, files)
    await viewer.visitSample()
    await chooseWith(
      viewer,
      'Open',
      Object.keys(files).map(name => join(folder, name)),
    )
    const table = new Table(viewer.page)
    await table.filled()
    assert.deepEqual(await table.titles(), ['Gzipped', 'Plain'])
    assert.match(await table.status.textContent(), /1 file of no known format/)
    await table.link('Gzipped').click()
    await shows(viewer, 'Gzipped')
    assert.deepEqual(
      [await viewer.counts(), await viewer.warnings.count()],
      [{ turns: 1, steps: 2, calls: 1, subCalls: 3 }, 0],
    )
  },
)

pageTest('an archive with no log is refused, and the open sessions stay', async ({ viewer, server }) => {
  await viewer.visitLog(server, zip(family()))
  await viewer.choose(zip({ 'notes.txt': 'Buy milk.' }), 'notes.zip')
  assert.match(await viewer.alert.textContent(), /no log among.*notes\.txt/)
  await viewer.row('Read the tests').first().click()
  await viewer.press('g')
  await shows(viewer, 'Task for child-of-tests')
})

pageTest("a transcript that is not on show counts the failures in its subagents' files", async ({ viewer }) => {
  const lines = readFileSync('fuzz/seeds/claude/run.jsonl', 'utf8').split(/(?<=\n)/)
  const part = isAgents => lines.filter(line => line.includes('"isSidechain":true') === isAgents).join('')
  await viewer.visitSample()
  await viewer.choose(
    zip({ 'newer.jsonl': parentLog(), 's.jsonl': part(false), 's/subagents/agent-a1.jsonl': part(true) }),
    'export.zip',
  )
  const table = new Table(viewer.page)
  await table.filled()
  const row = table.rows.filter({ hasText: 'Claude Code' })
  assert.equal(await row.locator('[data-column=failures]').textContent(), '≥1', 'its last turn has not ended')
  await row.getByRole('link').click()
  await shows(viewer, 'Bash')
})
