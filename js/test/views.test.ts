// <sublane-trajectory> and <sublane-waterfall>, and what a host can control in every element.

import assert from 'node:assert/strict'
import { threeSubCalls } from '../../e2e/support/logs.js'
import { ELEMENT, hostTest, pageOf, server, turnsLog, turnsSnapshot } from './element-host.js'

const VIEWS = '<script type="module" src="/node_modules/sublane/js/dist/views.js"></script>'
const BOTH = '<sublane-trajectory id="ledger"></sublane-trajectory><sublane-waterfall id="lanes"></sublane-waterfall>'

const settled = (name, callTime, time) => ({
  kind: 'tool-result',
  callId: `a:${name}`,
  call: { name, argsRaw: '{}' },
  callTime,
  time,
})

const SNAPSHOT = {
  nodes: [{ kind: 'user', seq: 0, time: 500, content: [{ type: 'text', text: 'Check it' }] }],
  runningCalls: [{ callId: 'a', name: 'run_code', argsRaw: '{}', turn: 1, step: 1, time: 900 }],
  codeDispatches: {
    a: [
      settled('bash', 1000, 1800),
      settled('read', 1800, 2600),
      settled('grep', 2600, 3400),
      { callId: 'a:fetch', name: 'fetch', argsRaw: '{}', time: 3000 },
      settled('write', null, 3500),
    ],
  },
}

const show = (page, snapshot) =>
  page.evaluate(snapshot => {
    for (const view of document.body.children) view.snapshot = snapshot
  }, snapshot)

const selectedNumbers = async ({ page, viewer }) => {
  await viewer.painted()
  return page.locator('[aria-selected=true] .sl-number').allTextContents()
}

hostTest('the two views show Sub cells and lanes, and nothing else is fetched', async ({ page, visit, heard }) => {
  const fetched = []
  page.on('request', request => fetched.push(request.url()))
  await visit(pageOf(BOTH, VIEWS))
  await show(page, SNAPSHOT)
  await heard('load', 2)

  const durations = await page.locator('[data-kind=subtool] .sl-duration').allTextContents()
  assert.deepEqual(durations, ['+0.8s', '+0.8s', '+0.8s', '—', '—'])
  const bars = await page.locator('[data-subspan] [data-timing]').evaluateAll(bars =>
    bars.map(bar => {
      const { fill, strokeDasharray } = getComputedStyle(bar)
      const isHollow = /none|transparent|, 0\)/.test(fill) && strokeDasharray !== 'none'
      return [bar.dataset.timing, bar.querySelector('title').textContent, isHollow]
    }),
  )
  assert.deepEqual(bars, [
    ['measured', 'bash · 0.80s', false],
    ['measured', 'read · 0.80s', false],
    ['measured', 'grep · 0.80s', false],
    ['running', 'fetch · running', false],
    ['unknown', 'write · duration unknown', true],
  ])
  assert.equal(await page.locator('[role=tab], [type=search]').count(), 0)
  assert.deepEqual(
    fetched.filter(url => /wasm/.test(url)).map(url => /\w+-wasm/.exec(url)[0]),
    ['views-wasm'],
  )
})

hostTest('they fold, take keys, and have both scales, themes and languages', async ({ page, viewer, visit, heard }) => {
  await visit(pageOf(BOTH, VIEWS))
  await show(page, SNAPSHOT)
  await heard('load', 2)
  await viewer.cell(2).click()
  await viewer.press('ArrowLeft')
  assert.equal(await page.locator('[data-kind=subtool]').count(), 0)
  await viewer.press('ArrowRight', 'ArrowDown')
  assert.deepEqual(
    (await heard('select', 2)).map(row => row.callId),
    ['a', 'a:bash'],
  )

  await page.locator('#lanes').getByRole('button', { name: 'Clock' }).click()
  await page.locator('.sl-ruler').waitFor()
  assert.equal(await page.evaluate(() => globalThis.lanes.scale), 'clock')
  await page.evaluate(() => Object.assign(globalThis.ledger, { lang: 'zh', theme: 'dark' }))
  await page.locator('#ledger [data-theme=dark] [data-tag=subtool]', { hasText: '子调用' }).first().waitFor()
})

hostTest('they share a page with <sublane-view>, whose parts a host can style too', async ({ page, visit, heard }) => {
  server.files.set(
    '/parts.css',
    '::part(row subtool) { color: rgb(1, 2, 3) } ::part(bar running) { fill: rgb(4, 5, 6) }',
  )
  const head = `${VIEWS}<script type="module" src="${ELEMENT}"></script><link rel="stylesheet" href="/parts.css">`
  await visit(pageOf(`${BOTH}<sublane-view id="view"></sublane-view>`, head))
  await show(page, SNAPSHOT)
  await heard('load', 3)
  const style = (selector, name) =>
    page
      .locator(selector)
      .first()
      .evaluate((element, name) => getComputedStyle(element)[name], name)
  for (const id of ['#ledger', '#lanes', '#view']) {
    assert.equal(await style(`${id} [part~=subtool]`, 'color'), 'rgb(1, 2, 3)')
  }
  assert.equal(await style('#lanes [part~=lane] [data-timing=running]', 'fill'), 'rgb(4, 5, 6)')
})

hostTest('select waits for its row, unfolds, scrolls, and fires no event', async host => {
  const { page, viewer, visit, heard } = host
  await visit(pageOf('<sublane-trajectory id="ledger"></sublane-trajectory>', VIEWS))
  await page.evaluate(() => globalThis.ledger.select(301))
  await show(page, turnsSnapshot(100))
  await heard('load', 1)
  assert.deepEqual(await selectedNumbers(host), [])
  await show(page, turnsSnapshot(400))
  await viewer.cell(301).waitFor()
  assert.deepEqual(await selectedNumbers(host), ['#301'])
  assert.ok(await viewer.isInView(viewer.cell(301)))

  await viewer.list.focus()
  await viewer.press('}')
  await page.evaluate(() => globalThis.ledger.select(700))
  assert.deepEqual(await selectedNumbers(host), ['#700'])
  assert.ok(await viewer.isInView(viewer.cell(700)))
  await page.evaluate(() => globalThis.ledger.select(null))
  assert.deepEqual([await selectedNumbers(host), await heard('select', 0)], [[], []])

  // The user's own selection of a row that the host has chosen before is reported.
  await viewer.cell(700).click()
  assert.deepEqual(
    (await heard('select', 1)).map(row => row.index),
    [700],
  )
})

hostTest("a row that the user selects first is not taken away by the host's", async host => {
  const { page, viewer, visit, heard } = host
  await visit(pageOf('<sublane-trajectory id="ledger"></sublane-trajectory>', VIEWS))
  await show(page, turnsSnapshot(2))
  await heard('load', 1)
  await page.evaluate(() => globalThis.ledger.select(6))
  await viewer.cell(2).click()
  await show(page, turnsSnapshot(3))
  await heard('load', 2)
  assert.deepEqual(await selectedNumbers(host), ['#2'])
})

hostTest('select after load is of the new run, and a wrong value changes nothing', async host => {
  const { page, visit, heard } = host
  await visit()
  await page.evaluate(log => globalThis.view.load(log), turnsLog(5))
  await page.evaluate(log => {
    const loaded = globalThis.view.load(log)
    globalThis.view.select(4)
    return loaded
  }, threeSubCalls())
  assert.deepEqual(await selectedNumbers(host), ['#4'])
  await page.evaluate(() => globalThis.view.select(1.5))
  const message = "select: Expected a call's id, a row's number from 1, or null, but got 1.5."
  assert.deepEqual(await heard('error', 1), [{ field: 'select', message }])
  assert.deepEqual([await selectedNumbers(host), await heard('select', 0)], [['#4'], []])
})
