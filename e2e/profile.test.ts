// The Profile of a run, and that of the sessions in the table.

import assert from 'node:assert/strict'
import axe from 'axe-core'
import { cachedRun, HOME_MADE_PRICES } from './support/cached-run.js'
import { contrasts } from './support/contrast.js'
import { pageTest } from './support/page-test.js'
import { manySessions, writeFolder } from './support/sessions.js'
import { story } from './support/story.js'
import { Table } from './support/table.js'

const frame = (viewer, name) =>
  viewer.page.getByRole('table', { name: 'Profile' }).getByRole('button', { name, exact: true })
const measure = (viewer, name) => viewer.page.getByRole('group', { name: 'Measure' }).getByRole('button', { name })
const zoomedTo = (viewer, name) => viewer.page.locator('.sl-way-back [aria-current]', { hasText: name }).waitFor()
const topFigure = (viewer, text) => viewer.page.locator('.sl-way-back .sl-figure', { hasText: text }).waitFor()

async function seriousViolations(viewer) {
  await viewer.page.evaluate(axe.source)
  const { violations } = await viewer.page.evaluate(() =>
    window.axe.run({ preload: false, resultTypes: ['violations'] }),
  )
  const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact))
  return serious.flatMap(({ id, nodes }) => nodes.map(node => `${id}: ${node.html.slice(0, 120)}`))
}

async function visitPricedRun(viewer, server) {
  server.files.set('/prices.json', HOME_MADE_PRICES)
  await viewer.visitLog(server, cachedRun(), '&prices=/prices.json')
}

pageTest('by keyboard, a frame zooms and leads to its row', async ({ viewer, server }) => {
  await viewer.visitLog(server, story())
  await viewer.press('3')
  await viewer.tabTo(frame(viewer, 'Tools'))
  await viewer.press('ArrowLeft')
  await frame(viewer, 'Mend the build').waitFor({ state: 'detached' })
  await viewer.press('ArrowRight', 'ArrowDown', 'Enter')
  await zoomedTo(viewer, 'Programs and other tools')
  await viewer.press('Backspace')
  await zoomedTo(viewer, 'Tools')
  await viewer.tabTo(viewer.page.locator('.sl-profile-side').getByRole('button', { name: /^#11 bash/ }))
  await viewer.press('Enter')
  await viewer.page.getByRole('tab', { name: 'Trajectory', selected: true }).waitFor()
  assert.deepEqual(await viewer.numbers(viewer.selected), [11])
})

pageTest('a file has its cost, and a link, a reload and Back keep the frame', async ({ viewer, server }) => {
  await visitPricedRun(viewer, server)
  await viewer.showTab('Profile')
  await measure(viewer, 'Cost').click()
  await topFigure(viewer, '~$1.16')
  // 30,000 tokens were sent twice at $10 a million and once at $1, and 100 were written at $100.
  await viewer.page.locator('.sl-flame > div', { hasText: 'part-1.txt' }).click()
  await topFigure(viewer, '~$0.64 · 55%')
  await viewer.page.waitForURL(/tab=profile.*measure=cost.*frame=/)
  await viewer.page.reload()
  await zoomedTo(viewer, 'part-1.txt')

  await viewer.button('Show in the Waterfall').click()
  await viewer.selected.filter({ hasText: 'part-1' }).waitFor()
  await viewer.page.goBack()
  await zoomedTo(viewer, 'part-1.txt')

  await viewer.page.goForward()
  await viewer.selected.filter({ hasText: 'part-1' }).click()
  await viewer.panel.locator('.sl-row-cost').waitFor()
  const facts = await viewer.panel.locator('.sl-row-cost > *').allTextContents()
  assert.match(facts.join('|'), /^Cost to write\|~\$0\.01.*\|Cost to carry\|~\$0\.63/)
})

pageTest('with no price there is no tree of dollars, and the tree of tokens stands', async ({ viewer, server }) => {
  await viewer.visitLog(server, cachedRun())
  await viewer.showTab('Profile')
  await measure(viewer, 'Cost').click()
  await viewer.page.getByText('No cost is known here.').waitFor()
  await measure(viewer, 'Tokens').click()
  await topFigure(viewer, '194K')
})

pageTest('the table sorts by any column', async ({ viewer, server }) => {
  await visitPricedRun(viewer, server)
  await viewer.showTab('Profile')
  await measure(viewer, 'Tokens').click()
  await frame(viewer, 'Reads').click()
  await zoomedTo(viewer, 'Reads')
  const firstName = () => viewer.page.locator('.sl-frame-name').first().textContent()
  assert.match(await firstName(), /part-1/)
  await frame(viewer, 'Cause').click()
  await viewer.painted()
  assert.match(await firstName(), /part-0/)
})

for (const colorScheme of ['light', 'dark']) {
  pageTest(
    `at 360px in the ${colorScheme} theme, the Profile fits, keeps its contrast and passes axe`,
    async ({ viewer }) => {
      await viewer.visitSample()
      await viewer.showTab('Profile')
      await frame(viewer, 'Tools').waitFor()
      const overflow = await viewer.page
        .locator('.sl-profile-body')
        .evaluate(body => body.scrollWidth - body.clientWidth)
      assert.equal(overflow, 0)
      const faintText = (await contrasts(viewer.page, 'text')).filter(({ ratio }) => ratio < 4.5)
      assert.deepEqual(faintText, [])
      assert.deepEqual(await seriousViolations(viewer), [])
    },
    { tab: { colorScheme, viewport: { width: 360, height: 640 } } },
  )
}

pageTest("the table's Profile sums what is listed, over the days that are chosen", async ({ viewer, context }) => {
  const status = text => viewer.page.getByRole('status').filter({ hasText: text }).waitFor()
  await viewer.visitSample()
  await viewer.drop(writeFolder(context, manySessions(20)))
  await new Table(viewer.page).filled()
  await viewer.button('Profile').click()
  await status('The work of 20 sessions')
  await topFigure(viewer, '21s')
  assert.match(
    await viewer.page.locator('.sl-recurring').textContent(),
    /^“npm install” ran 20 times in 20 sessions, and took 21s/,
  )
  assert.deepEqual(await viewer.page.locator('.sl-bands > *').allTextContents(), ['blog 11s', 'shop 10s'])
  assert.deepEqual(await seriousViolations(viewer), [])

  await viewer.search.fill('shop')
  await status('The work of 10 sessions')
  await viewer.page.getByRole('list', { name: 'Work by day' }).getByRole('listitem').first().click()
  await status('The work of 1 session')
  await topFigure(viewer, '1.9s')
  await viewer.button('All days').click()
  await status('The work of 10 sessions')
})
