// Both halves in a stand-in for dsh 0.1.2 and later.

import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { PAGE_EVENTS } from './stand-in/session.js'
import { startStandIn, Tab } from './stand-in/tab.js'

const notes = count => Array(count).fill('user/message')
const logOf = session => session.entries.map(({ event }) => event)

async function open(t, version = '0.1.5', history = 2) {
  const { dsh, root } = await startStandIn(t, version)
  root.log(...notes(history))
  const tab = new Tab(dsh, root)
  await tab.mount()
  return { dsh, root, tab }
}

test('the manifest asks for no package that a later dsh lacks', () => {
  const { inject } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8')).dsh.client
  assert.ok(!inject.includes('@deepseek-ai/dsh-client-runtime'))
})

for (const version of ['0.1.2', '0.1.5', '0.1.7']) {
  test(`in ${version} the tab shows history, live events and true times`, async t => {
    const { dsh, root, tab } = await open(t, version)
    await dsh.call(root, 'call:ptc:1', () => {})
    await tab.rest()
    const events = tab.eventsOf(root)
    const timing = events.pop()
    assert.deepEqual(
      [events, timing.type, timing.data.callId, tab.notice],
      [logOf(root), 'sublane/timing', 'call:ptc:1', ''],
    )
  })
}

test('each kind of change is taken without a copy of the window', async t => {
  const { root, tab } = await open(t, '0.1.5', PAGE_EVENTS + 2)
  assert.deepEqual([tab.eventsOf(root), tab.view.hasMore], [logOf(root).slice(2), true])
  tab.element.dispatchEvent(new Event('sublane-need-older'))
  root.log('step/start')
  root.stream('Hel')
  root.settle(root.write('assistant/message'))
  root.write('step/end')
  root.reconnect()
  assert.deepEqual([tab.eventsOf(root), tab.view.hasMore, root.source.copies], [logOf(root), false, 1])
})

test('transient chunks never reach the view, whether their attempt settles or is abandoned', async t => {
  const { root, tab } = await open(t)
  root.stream('Lost')
  root.settle()
  root.stream('Kept')
  root.log('session/title')
  assert.deepEqual(tab.eventsOf(root), logOf(root))
  root.settle(root.write('assistant/message'))
  assert.deepEqual(tab.eventsOf(root), logOf(root))
})

for (const isMissed of [false, true]) {
  test(`a reply keeps its place when a later event overtakes it${isMissed ? ', in a revision that is missed' : ''}`, async t => {
    const { root, tab } = await open(t)
    root.source.isSilent = isMissed
    root.stream('Hel')
    const reply = root.write('assistant/message')
    root.source.isSilent = false
    root.log('session/title')
    root.settle(reply)
    assert.deepEqual(tab.eventsOf(root), logOf(root))
  })
}

test('after skipped revisions the window is read once, and nothing is lost', async t => {
  const { root, tab } = await open(t)
  root.source.isSilent = true
  root.stream('Hel')
  root.settle(root.write('assistant/message'))
  root.source.isSilent = false
  root.log('step/end', 'turn/end')
  assert.deepEqual([tab.eventsOf(root), root.source.copies], [logOf(root), 2])
})

test('a packed run of deltas in history is given as the events that it stands for', async t => {
  const { root, tab } = await open(t, '0.1.2', 0)
  const data = { turn: 1, step: 2, index: 0, dt: [5, 7], texts: ['a', 'b', 'c'] }
  root.source.publish({
    kind: 'replace',
    entries: [{ type: 'chunks', event: { type: 'chunkrow/text-chunks', seq: 0, time: 100, data } }],
  })
  const delta = (seq, time, text) => ({
    type: 'assistant/chunk',
    seq,
    time,
    data: { turn: 1, step: 2, chunk: { type: 'text-delta', index: 0, text } },
  })
  assert.deepEqual(tab.eventsOf(root), [delta(0, 100, 'a'), delta(1, 105, 'b'), delta(2, 112, 'c')])
})

test('a remount takes the new binding, keeps the view, and leaves no listener on the old one', async t => {
  const { dsh, root, tab } = await open(t, '0.1.7')
  const view = tab.view
  const source = root.source
  tab.unmount()
  assert.deepEqual([source.all.size, dsh.list.all.size, root.source], [0, 0, undefined])
  root.log(...notes(2))
  await tab.mount()
  root.log('turn/end')
  assert.equal(tab.view, view)
  assert.deepEqual(tab.eventsOf(root), logOf(root))
})

test('after a gap the view starts again, with its true times and children', async t => {
  const { dsh, root, tab } = await open(t, '0.1.7')
  const child = await dsh.spawn(root, 'child')
  await tab.rest()
  const stale = tab.view
  for (const type of notes(PAGE_EVENTS + 1)) root.write(type)
  root.reconnect()
  tab.element.dispatchEvent(new Event('sublane-need-older'))
  await tab.rest()
  assert.notEqual(tab.view, stale)
  assert.deepEqual(
    tab.eventsOf(root).filter(event => 'seq' in event),
    logOf(root),
  )
  assert.deepEqual(
    tab
      .eventsOf(root)
      .filter(event => !('seq' in event))
      .map(event => event.type)
      .sort(),
    ['sublane/child', 'sublane/timing'],
  )
  assert.deepEqual([tab.eventsOf(child).slice(1), child.references], [logOf(child), 1])
})

test('a route refuses a bad request by its cause', async t => {
  const { dsh } = await startStandIn(t, '0.1.5')
  const refusal = async (name, body) =>
    (await (await dsh.fetch(`/api/sublane/${name}`, { method: 'POST', body })).json()).error.message
  assert.match(await refusal('timings', '{'), /JSON/)
  assert.match(await refusal('children', '{"sessionId":"root"}'), /^cursor/)
  assert.match(await refusal('headers', 'null'), /^sessionId/)
})

test('a route that fails is told by its status', async t => {
  const { dsh, root, tab } = await open(t)
  dsh.routes.get('/api/sublane/timings').fetch = async () => new Response('', { status: 403 })
  root.log('tool/result')
  await tab.rest()
  assert.match(tab.notice, /^Some true times are missing.*timings with status 403\.$/)
})
