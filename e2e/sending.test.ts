// Sending a row, a finding or a place in a run to someone else.

import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { TestContext } from 'node:test'
import { decodedReport, openReport } from './support/exports.js'
import { pageTest } from './support/page-test.js'
import { GITHUB_TOKEN, logWithSecrets, SECRET_MARKER } from './support/secrets.js'
import { writeFolder } from './support/sessions.js'
import { story } from './support/story.js'
import type { Viewer } from './support/viewer.js'

for (const hands of ['key', 'button']) {
  pageTest(`a row is copied as Markdown, by ${hands}`, async ({ viewer, server }) => {
    await viewer.visitLog(server, story())
    await viewer.cell(5).click()
    if (hands === 'key') await viewer.press('y')
    else await viewer.button('Copy as Markdown').click()
    const text = await viewer.clipboard()
    assert.match(text, /^### `#5 read .*missing`\n\n- \*\*Run\*\* Survey the project\n- \*\*Time\*\* (at most )?20ms\n/)
    assert.ok(text.includes('- **Error** `No such file`\n'), text)
    assert.ok(text.includes('**Arguments**\n\n```text\n{"target":"missing"}\n```\n'), text)
    assert.ok(text.includes('**Result**\n\n```text\nNo such file\n```\n'), text)
  })
}

pageTest('y with no row selected says that there is nothing to copy', async ({ viewer, server }) => {
  await viewer.visitLog(server, story())
  await viewer.press('y')
  await viewer.page.getByRole('status').filter({ hasText: 'There is nothing to copy.' }).waitFor()
})

pageTest('a finding is copied as Markdown, with the title of its run and its rows', async ({ viewer, server }) => {
  await viewer.visitLog(server, story(), '#panel=time')
  const finding = viewer.panel
    .locator('[data-finding]')
    .filter({ hasText: /^\s*#11 bash/ })
    .first()
  const sentence = await finding.locator('.sl-link').textContent()
  await finding.getByRole('button', { name: 'Copy finding as Markdown' }).click()
  const [first, title, rows] = (await viewer.clipboard()).split('\n\n')
  assert.deepEqual([first?.replaceAll('`', ''), title], [sentence, 'Run: Survey the project'])
  assert.match(rows ?? '', /^- `#11 bash .*compile` · (at most )?9s$/m)
})

/** Saves a report from the Waterfall, with the one match of a search selected, and opens it. */
async function sendFromMatch(viewer: Viewer, context: TestContext, choice: string) {
  await viewer.showTab('Waterfall')
  await viewer.search.fill('zeppelin')
  await viewer.page.getByText('1 match', { exact: true }).waitFor()
  await viewer.button('Next match').click()
  assert.deepEqual(await viewer.numbers(viewer.selected), [13])
  await viewer.button('Export').click()
  const [download] = await Promise.all([viewer.page.waitForEvent('download'), viewer.button(choice).click()])
  const path = join(writeFolder(context, {}), download.suggestedFilename())
  await download.saveAs(path)
  const browser = viewer.page.context().browser()
  assert.ok(browser)
  return { ...(await openReport(context, browser, path)), text: decodedReport(readFileSync(path, 'utf8')) }
}

pageTest("a report opens at its sender's tab, row and search", async ({ viewer, server, context }) => {
  await viewer.visitLog(server, story())
  const { report, check } = await sendFromMatch(viewer, context, 'Report as HTML')
  await report.page.getByRole('tab', { name: 'Waterfall', selected: true }).waitFor()
  await report.selected.waitFor()
  assert.deepEqual(await report.numbers(report.selected), [13])
  assert.equal(await report.search.inputValue(), 'zeppelin')
  check()
})

pageTest('a report without payloads keeps the tab, and carries no search text', async ({ viewer, server, context }) => {
  await viewer.visitLog(server, story())
  const { report, check, text } = await sendFromMatch(viewer, context, 'Report without payloads')
  await report.page.getByRole('tab', { name: 'Waterfall', selected: true }).waitFor()
  assert.equal(await report.search.inputValue(), '')
  assert.ok(!text.includes('zeppelin'))
  check()
})

async function savedSnapshot(viewer: Viewer) {
  const [download] = await Promise.all([
    viewer.page.waitForEvent('download'),
    viewer.button('Snapshot as JSON').click(),
  ])
  return download.suggestedFilename() + readFileSync(await download.path(), 'utf8')
}

pageTest('what is made to be sent is masked, unless the box is ticked', async ({ viewer, server }) => {
  await viewer.visitLog(server, logWithSecrets(), '#panel=time')
  const told = (text: RegExp) => viewer.page.getByRole('status').filter({ hasText: text }).waitFor()
  await viewer.panel.getByRole('button', { name: 'Copy finding as Markdown' }).first().click()
  await told(/^Copied, with \d secrets? masked/)
  assert.ok(!(await viewer.clipboard()).includes(SECRET_MARKER))
  await viewer.cell(3).click()
  await viewer.press('c')
  await told(/^Copied$/)
  assert.ok((await viewer.clipboard()).includes(GITHUB_TOKEN))
  await viewer.press('y')
  await told(/^Copied, with 2 secrets masked/)
  const markdown = await viewer.clipboard()
  assert.ok(markdown.includes('postgres://app:[masked:password]@db') && !markdown.includes(SECRET_MARKER), markdown)

  await viewer.search.fill(GITHUB_TOKEN)
  await viewer.button('Export').click()
  const [saved] = await Promise.all([savedSnapshot(viewer), told(/^Saved, with 2 secrets masked/)])
  assert.ok(!saved.includes(SECRET_MARKER))
  const [report] = await Promise.all([viewer.page.waitForEvent('download'), viewer.button('Report as HTML').click()])
  const unpacked = decodedReport(readFileSync(await report.path(), 'utf8'))
  assert.ok(unpacked.includes('[masked:github-pat]') && !unpacked.includes(SECRET_MARKER))
  await viewer.page.getByRole('checkbox', { name: 'Keep secrets' }).check()
  assert.ok((await savedSnapshot(viewer)).includes(GITHUB_TOKEN))
})
