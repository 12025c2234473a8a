// Logs and moments at which viewers are known to go wrong.

import assert from 'node:assert/strict'
import { LogWriter } from '../bench/log-writer.js'
import { pageTest } from './support/page-test.js'
import { busyTurns, program, programTurn, story } from './support/story.js'

pageTest('child-outlives-parent: the child is not clipped, and the account adds up', async ({ viewer, server }) => {
  const parent = program('parent')
  const child = { id: 'parent:code:1', name: 'bash', arguments: { target: 'late' } }
  const log = new LogWriter().startTurn('Start it').startStep().wait(1000).reply('', [parent])
  log.wait(500).startSubCall(parent, child).wait(500).result(parent, 'ok').wait(7000).settleSubCall(parent, child, 'ok')
  await viewer.visitLog(server, log.endStep().endTurn().take(), '#tab=waterfall&scale=clock')
  const ratio = (await viewer.bar('late')).width / (await viewer.bar('#2')).width
  assert.ok(Math.abs(ratio - 7.5) < 0.1, `the child is ${ratio} times as wide`)
  await viewer.row('late').click()
  assert.equal(await viewer.panel.locator('.sl-exact').textContent(), '7500 ms')
  await viewer.button('Time').click()
  assert.equal(await viewer.panel.locator('.sl-exact').textContent(), '9000 ms')
  const parts = await viewer.panel.locator('[data-part] .sl-figure').allTextContents()
  assert.equal(
    parts.reduce((sum, part) => sum + parseFloat(part), 0),
    9000,
  )
})

pageTest('long-idle: turns 14 hours apart are both readable', async ({ viewer, server }) => {
  const log = programTurn(new LogWriter(), 'Evening', call => call('bash', 'dusk', 1485))
  programTurn(log.wait(14 * 3_600_000), 'Morning', call => call('bash', 'dawn', 1485))
  await viewer.visitLog(server, log.take(), '#tab=waterfall&scale=clock')
  const dusk = await viewer.bar('dusk')
  const dawn = await viewer.bar('dawn')
  assert.ok(dusk.width > 150 && Math.abs(dawn.width - dusk.width) < 1 && dawn.x > dusk.x + dusk.width)
  assert.equal(await viewer.page.locator('.sl-idle').textContent(), '14h idle')
})

pageTest('big-numbers: arguments are shown and copied exactly', async ({ viewer, server }) => {
  const exact = '{"id":9007199254740993,"price":1.10}'
  await viewer.visitLog(server, story().replaceAll('{"target":"todo"}', exact))
  await viewer.cell(4).click()
  const section = viewer.panel.locator('[data-section=arguments]')
  assert.deepEqual(await section.locator('.sl-literal').allTextContents(), ['9007199254740993', '1.10'])
  await section.getByRole('button', { name: 'Raw' }).click()
  assert.equal(await section.locator('.sl-value').textContent(), exact)
  await viewer.button('Copy arguments').click()
  assert.equal(await viewer.clipboard(), exact)
})

pageTest(
  'escaped-search: an input method finds escaped text, and nothing fires while it composes',
  async ({ viewer, server }) => {
    await viewer.visitLog(server, story().replace('zeppelin', String.raw`\u4e2d\u6587`))
    const input = await viewer.page.context().newCDPSession(viewer.page)
    const count = viewer.page.locator('.sl-match-count')
    await viewer.search.click()
    // The log holds "t" and "todo", so a search that fired would count them.
    for (const text of ['t', 'todo', '中文']) {
      await input.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length })
      for (const key of ['t', 'ArrowDown', 'Enter'])
        await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key, windowsVirtualKeyCode: 229 })
      await viewer.painted()
      assert.deepEqual(
        [await viewer.search.inputValue(), await count.textContent(), await viewer.panel.count()],
        [text, '', 0],
      )
    }
    await input.send('Input.insertText', { text: '中文' })
    await count.getByText('1 match').waitFor()
    await viewer.press('Enter')
    assert.deepEqual(await viewer.numbers(viewer.selected), [13])
    assert.equal(await viewer.panel.locator('[data-section=result] mark').textContent(), '中文')
  },
)

/** Follows a log of six turns. The function that is returned adds two more, which is over 100 events. */
async function follow(viewer, server, place = '') {
  const log = busyTurns(new LogWriter(), 1, 6)
  let text = log.take()
  let turns = 6
  await viewer.visitLog(server, text, `&follow=1${place}`)
  return async () => {
    const ranged = viewer.page.waitForResponse(response => response.status() === 206)
    server.files.set('/log.jsonl', (text += busyTurns(log, turns + 1, 2).take()))
    await ranged
    await viewer.page.locator(`[data-count=sub-calls][data-value="${(turns += 2) * 20}"]`).waitFor()
    await viewer.painted()
  }
}

for (const tab of ['trajectory', 'waterfall']) {
  pageTest(
    `lost-place, scroll-jump: folds, selection and the top row stay as events arrive in the ${tab}`,
    async ({ viewer, server }) => {
      const grow = await follow(viewer, server, `#tab=${tab}`)
      await viewer.scrollTo(0.4)
      await viewer.row('Run Task-3').locator('.sl-twisty').click()
      await viewer.row('file 4.1').first().click()
      const top = await viewer.topRow()
      assert.ok(await viewer.list.evaluate(list => list.scrollTop > 500))
      await grow()
      assert.deepEqual(await viewer.topRow(), top)
      assert.equal(await viewer.row('Run Task-3').getAttribute('aria-expanded'), 'false')
      assert.match(await viewer.selected.textContent(), /file 4\.1\D/)
    },
  )
}

pageTest('a growing log is followed at its tail until the user scrolls away', async ({ viewer, server }) => {
  const grow = await follow(viewer, server)
  await grow()
  assert.ok(await viewer.isInView(viewer.row('file 8.19')))
  await viewer.list.hover()
  await viewer.page.mouse.wheel(0, -600)
  await viewer.row('file 8.19').waitFor({ state: 'detached' })
  const top = await viewer.topRow()
  await grow()
  assert.deepEqual(await viewer.topRow(), top)
  await viewer.press('End')
  await grow()
  assert.ok(await viewer.isInView(viewer.row('file 12.19')))
})

pageTest(
  'hidden-match: the only match, folded and 50,000 rows down, is unfolded and scrolled to',
  async ({ viewer, server }) => {
    const log = programTurn(new LogWriter(), 'Haystack', call => {
      for (let place = 0; place < 50_000; place++) call('read', 'hay', 1)
      call('read', 'last', 1, 'a needle')
    })
    await viewer.visitLog(server, log.take())
    await viewer.press('[', '}')
    assert.deepEqual(await viewer.numbers(), [])
    await viewer.press('/')
    await viewer.page.keyboard.insertText('needle')
    await viewer.press('Enter')
    await viewer.selected.waitFor()
    assert.match(await viewer.selected.textContent(), /^#50003.*last/)
    assert.ok(await viewer.isInView(viewer.selected))
    assert.equal(await viewer.page.locator('.sl-match-count').textContent(), '1 / 1')
  },
)
