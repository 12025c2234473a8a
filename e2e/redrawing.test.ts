// What a redraw costs, counted in writes to the page.

import assert from 'node:assert/strict'
import { generate } from '../bench/generate.js'
import { LogWriter } from '../bench/log-writer.js'
import { pageTest } from './support/page-test.js'
import { busyTurns } from './support/story.js'

const busy = () => busyTurns(new LogWriter(), 0, 30).take()
const PLACES = ['#tab=trajectory', '#tab=waterfall&scale=dispatch', '#tab=waterfall&scale=clock']

/** The names of the attributes that an action writes in the rows, one for each write. */
async function writesOf(viewer, act) {
  await viewer.list.evaluate(list => {
    window.writes = []
    const observer = new MutationObserver(changes => window.writes.push(...changes.map(change => change.attributeName)))
    for (const row of list.querySelectorAll('[role=treeitem]'))
      observer.observe(row, { subtree: true, attributes: true })
  })
  await act()
  return viewer.page.evaluate(() => window.writes)
}

/** Every element of the rows, with its attributes in order of name. */
const markup = viewer =>
  viewer.list.locator('[role=treeitem], [role=treeitem] *').evaluateAll(elements =>
    elements.map(element => {
      const attributes = [...element.attributes]
        .filter(({ name, value }) => name !== 'style' || value)
        .map(({ name, value }) => `${name}=${value}`)
      return [element.localName, ...attributes.sort(), element.textContent].join(' ')
    }),
  )

pageTest('moving the selection writes to the two rows alone', async ({ viewer, server }) => {
  await viewer.visitLog(server, busy())
  await viewer.list.focus()
  await viewer.press('j', 'j', 'j', 'j', 'j')
  assert.deepEqual(await writesOf(viewer, () => viewer.press('j')), ['part', 'aria-selected', 'part', 'aria-selected'])
})

pageTest('zooming writes where the bars are, and nothing else of their rows', async ({ viewer, server }) => {
  await viewer.visitLog(server, busy(), '#tab=waterfall&scale=clock')
  await viewer.list.focus()
  const written = new Set(await writesOf(viewer, () => viewer.press('+')))
  assert.ok(written.delete('x') && written.delete('width'))
  assert.deepEqual(
    [...written].filter(name => name !== 'd'),
    [],
  )
})

pageTest('a row that is given another row to show keeps nothing of the last', async ({ viewer, server }) => {
  const log = [...generate({ subCalls: 2000, shape: 'many-turns' })].join('')
  for (const place of PLACES) {
    await viewer.page.goto('about:blank')
    await viewer.visitLog(server, log, `${place}&zoom=all`)
    const [own, other] = place === PLACES[0] ? ['Trajectory', 'Waterfall'] : ['Waterfall', 'Trajectory']
    for (const share of [0.13, 0.5, 0.77, 1, 0]) {
      await viewer.scrollTo(share)
      const reused = await markup(viewer)
      await viewer.showTab(other)
      await viewer.showTab(own)
      assert.ok(reused.length > 100)
      assert.deepEqual(reused, await markup(viewer), `${place} at ${share}`)
    }
  }
})

pageTest('the inspector shows each newly selected row from its top', async ({ viewer, server }) => {
  await viewer.page.setViewportSize({ width: 1200, height: 320 })
  await viewer.visitLog(server, busy())
  await viewer.list.locator('[data-kind=subtool]').first().click()
  const body = viewer.panel.locator('.sl-panel-body')
  await body.evaluate(body => body.scrollTo(0, 20))
  await viewer.painted()
  assert.equal(await body.evaluate(body => body.scrollTop), 20)
  await viewer.list.focus()
  await viewer.press('j')
  assert.deepEqual(await body.evaluate(body => [body.scrollTop, body.scrollHeight - body.clientHeight > 20]), [0, true])
})
