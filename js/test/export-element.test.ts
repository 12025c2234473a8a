// The element's `export`. In a page, `view` is the element with that id.
/* global view */

import assert from 'node:assert/strict'
import { markedLog } from '../../e2e/support/exports.js'
import { threeSubCalls } from '../../e2e/support/logs.js'
import { GITHUB_TOKEN, logWithSecrets, SECRET_MARKER } from '../../e2e/support/secrets.js'
import { hostTest, server, turnsSnapshot } from './element-host.js'

server.files.set('/run.jsonl', threeSubCalls())
server.files.set('/stalled.jsonl', (_, response) => response.write(' '))
const toolsOf = snapshot =>
  JSON.parse(snapshot)
    .nodes.filter(node => node.kind === 'call')
    .map(node => node.name)
const TOOLS = ['run_code', 'bash', 'read', 'grep']

hostTest('export gives each kind, of the inputs before it and none after', async ({ page, visit, heard }) => {
  await visit()
  const [chrome, svg, snapshot, later] = await page.evaluate(log => {
    view.load(log)
    const texts = ['chrome', 'svg', 'snapshot'].map(kind => view.export(kind))
    view.src = '/run.jsonl'
    return Promise.all([...texts, view.export('snapshot')])
  }, markedLog())
  assert.equal(JSON.parse(chrome).traceEvents.find(event => event.name === 'read').dur, 300_000)
  assert.match(svg, /^<svg .*data-timing="running"/s)
  assert.deepEqual(toolsOf(snapshot), ['run_code', 'read', 'grep', 'run_code', 'bash'])
  assert.deepEqual(toolsOf(later), TOOLS)
  assert.equal(await page.evaluate(text => view.load(text).then(() => view.export('snapshot')), snapshot), snapshot)
  assert.equal(
    await page.evaluate(text => view.load(JSON.parse(text)).then(() => view.export('snapshot')), snapshot),
    snapshot,
  )
  assert.deepEqual(await heard('error', 0), [])
})

hostTest('the picture follows the scale and the language, and the snapshot property stays', async ({ page, visit }) => {
  await visit()
  const [dispatch, clock, isKept] = await page.evaluate(async snapshot => {
    Object.assign(view, { snapshot, scale: 'dispatch', lang: 'zh' })
    const first = view.export('svg')
    const isKept = view.snapshot === snapshot
    const dispatch = await first
    Object.assign(view, { scale: 'clock', lang: 'en' })
    return [dispatch, await view.export('svg'), isKept]
  }, turnsSnapshot(2))
  const gridLine = /<rect x="[\d.]+" y="22"/
  assert.deepEqual([gridLine.test(dispatch), gridLine.test(clock), isKept], [false, true, true])
  assert.match(dispatch, /已测量/)
  assert.match(clock, /Solid: measured/)
})

hostTest('an export is answered while the element leaves the page, and after', async ({ page, visit }) => {
  await visit()
  const texts = await page.evaluate(async log => {
    const element = view
    element.load(log)
    const waiting = element.export('snapshot')
    element.remove()
    return [await waiting, await element.export('snapshot')]
  }, threeSubCalls())
  assert.deepEqual(texts.map(toolsOf), [TOOLS, TOOLS])
})

hostTest(
  'a wrong kind, or a download that is stopped, rejects and fires sublane-error',
  async ({ page, visit, heard }) => {
    await visit()
    const refusals = await page.evaluate(log => {
      view.src = '/stalled.jsonl'
      const texts = [view.export('html'), view.export(), view.export('svg')]
      view.load(log)
      return Promise.all(texts.map(text => text.catch(error => error.message)))
    }, threeSubCalls())
    const expected = 'Expected "chrome", "svg" or "snapshot", but got'
    assert.deepEqual(refusals, [
      `${expected} "html".`,
      `${expected} Undefined.`,
      'The download that it waited for was stopped.',
    ])
    assert.deepEqual(
      await heard('error', 3),
      refusals.map(message => ({ field: 'export', message: `export: ${message}` })),
    )
  },
)

hostTest('export masks secrets, unless it is asked to keep them', async ({ page, visit }) => {
  await visit()
  const [kept, ...masked] = await page.evaluate(log => {
    view.load(log)
    const kept = view.export('snapshot', { keepSecrets: true })
    return Promise.all([kept, ...['chrome', 'svg', 'snapshot'].map(kind => view.export(kind))])
  }, logWithSecrets())
  assert.ok(kept.includes(GITHUB_TOKEN))
  assert.doesNotMatch(masked.join(), new RegExp(SECRET_MARKER))
})
