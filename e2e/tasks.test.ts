// What people come to do, each by mouse and again by keyboard alone.

import assert from 'node:assert/strict'
import { openTab } from './support/browser.js'
import { pageTest } from './support/page-test.js'
import { hourLog, story } from './support/story.js'
import { Viewer } from './support/viewer.js'

for (const hands of ['mouse', 'keyboard']) {
  const byMouse = hands === 'mouse'

  pageTest(`find the call that made a turn slow, by ${hands}`, async ({ viewer, server }) => {
    await viewer.visitLog(server, story())
    if (byMouse) {
      await viewer.row('Turn 2').click()
      await viewer.button('Where its time went').click()
      await viewer.panel
        .getByRole('button', { name: /^#11 bash/ })
        .first()
        .click()
    } else {
      await viewer.press('}', 'End', 't', 'l')
    }
    assert.deepEqual(await viewer.numbers(viewer.selected), [11])
    assert.equal(await viewer.panel.locator('.sl-exact').textContent(), '9655 ms')
  })

  pageTest(`go to the first failed sub-call and copy its arguments, by ${hands}`, async ({ viewer, server }) => {
    await viewer.visitLog(server, story())
    if (byMouse) {
      await viewer.button('Next failure').click()
      await viewer.button('Copy arguments').click()
    } else {
      await viewer.press('e', 'c')
    }
    assert.deepEqual(await viewer.numbers(viewer.selected), [5])
    assert.equal(await viewer.clipboard(), '{"target":"missing"}')
  })

  pageTest(`search for a word in a folded result, by ${hands}`, async ({ viewer, server }) => {
    await viewer.visitLog(server, story())
    if (byMouse) await viewer.cell(9).locator('.sl-twisty').click()
    else await viewer.press('[')
    assert.ok(!(await viewer.numbers()).includes(13))
    if (byMouse) await viewer.search.click()
    else await viewer.press('/')
    await viewer.page.keyboard.type('Zeppelin')
    await viewer.page.getByText('1 match', { exact: true }).waitFor()
    if (byMouse) await viewer.button('Next match').click()
    else await viewer.press('Enter')
    assert.deepEqual(await viewer.numbers(viewer.selected), [13])
    assert.equal(await viewer.panel.locator('[data-section=result] mark').textContent(), 'zeppelin')
  })

  pageTest(`zoom to a 2 ms call in a run of an hour, by ${hands}`, async ({ viewer, server }) => {
    await viewer.visitLog(server, hourLog())
    if (byMouse) {
      await viewer.showTab('Waterfall')
      await viewer.button('Clock').click()
    } else {
      await viewer.press('2', 's')
    }
    assert.ok((await viewer.bar('blink')).width < 5)
    if (byMouse) {
      const { x, y } = await viewer.bar('blink')
      await viewer.page.mouse.dblclick(x + 1, y)
    } else {
      await viewer.press('/', ...'blink', 'Enter', 'Escape', 'z')
    }
    assert.ok((await viewer.bar('blink')).width > 150)
    assert.equal(await viewer.panel.locator('.sl-exact').textContent(), '2 ms')
    const ticks = await viewer.page.locator('.sl-tick').allTextContents()
    assert.ok(ticks.length > 1 && new Set(ticks).size === ticks.length, `the ruler's labels differ: ${ticks}`)
  })

  pageTest(`send the address to a new tab and see the same place, by ${hands}`, async ({ viewer, server, context }) => {
    await viewer.visitLog(server, story())
    if (byMouse) {
      await viewer.showTab('Waterfall')
      await viewer.button('Clock').click()
      await viewer.search.click()
      await viewer.page.keyboard.type('a zeppelin')
      await viewer.button('Next match').click()
      await viewer.button('Zoom to the selection').click()
    } else {
      await viewer.press('2', 's', '/', ...'a zeppelin', 'Enter', 'Escape', 'z')
    }
    await viewer.page.waitForURL(/zoom=/)
    const { page, problems } = await openTab(viewer.page.context().browser(), server.origin)
    context.after(() => page.close())
    const other = new Viewer(page)
    await page.goto(viewer.page.url())
    await other.loaded()
    assert.equal(await page.getByRole('tab', { selected: true }).textContent(), 'Waterfall')
    assert.equal(await other.button('Clock').getAttribute('aria-pressed'), 'true')
    assert.equal(await other.search.inputValue(), 'a zeppelin')
    assert.deepEqual(await other.numbers(other.selected), [13])
    assert.deepEqual(await other.bar('airships'), await viewer.bar('airships'))
    assert.equal(await other.panel.textContent(), await viewer.panel.textContent())
    assert.deepEqual(problems, [])
  })
}
