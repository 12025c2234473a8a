// Subagents, from the call that starts them to the view, in a stand-in for dsh.

import assert from 'node:assert/strict'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { test } from 'node:test'
import { setImmediate } from 'node:timers/promises'
import { MAX_TRIES, RETRY_MILLISECONDS } from '../src/client/child.js'
import { Family, MAX_FOLLOWED } from '../src/client/family.js'
import { connectHost } from '../src/dsh/client.js'
import { POLL_MILLISECONDS } from '../src/dsh/conversation-views.js'
import { PAGE_EVENTS } from './stand-in/session.js'
import { rest, startStandIn, Tab } from './stand-in/tab.js'

const notes = count => Array(count).fill('user/message')
const wholeLog = ({ header, entries }) => [{ type: 'session', ...header }, ...entries.map(({ event }) => event)]
const logged = (tab, session) => tab.eventsOf(session).filter(({ type }) => !type.startsWith('sublane/'))
const added = (tab, session, type) =>
  tab
    .eventsOf(session)
    .filter(event => event.type === type)
    .map(({ data }) => data)
const ofRoot = { parentSession: 'root', origin: 'subagent' }

async function open(t, version = '0.1.7') {
  const { dsh, root } = await startStandIn(t, version)
  t.mock.timers.enable({ apis: ['setTimeout'] })
  root.log('turn/start')
  return { dsh, root, tab: new Tab(dsh, root) }
}

async function useUpTries(t, tab) {
  for (let tries = 1; tries < MAX_TRIES; tries++) {
    assert.equal(tab.notice, '')
    t.mock.timers.tick(RETRY_MILLISECONDS)
    await tab.rest()
  }
}

test('each child is kept with its own call; a fork, a resume and a stranger are not', async t => {
  const { dsh, root, home } = await startStandIn(t, '0.1.5')
  const later = async (id, header) => (await setImmediate(), dsh.create(id, header))
  await Promise.all([
    dsh.call(root, 'program', () => dsh.call(root, 'program:ptc:1', () => later('a', ofRoot))),
    dsh.call(root, 'plain', () => later('b', { ...ofRoot, seedLength: 3 })),
    dsh.call(root, 'forking', () => later('fork', { parentSession: 'root' })),
    dsh.call(root, 'resuming', () => later('old', { ...ofRoot, createdAt: 1 })),
    dsh.call(root, 'distant', () => later('grandchild', { ...ofRoot, parentSession: 'a' })),
    later('of no call', ofRoot),
  ])
  await dsh.stop()
  const lines = (await readFile(join(home, 'sublane/children/root.jsonl'), 'utf8')).split('\n').filter(Boolean)
  const child = id => ({ id, createdAt: dsh.sessions.get(id).header.createdAt })
  assert.deepEqual(
    lines.map(line => JSON.parse(line)),
    [
      { callId: 'program:ptc:1', child: child('a') },
      { callId: 'plain', child: { ...child('b'), seedLength: 3 } },
    ],
  )
  await assert.rejects(readFile(join(home, 'sublane/children/a.jsonl')), /ENOENT/)
})

test('a session of an unknown shape is still created', async t => {
  const { dsh } = await startStandIn(t, '0.1.5')
  const { mock } = t.mock.method(console, 'warn', () => {})
  dsh.announce({})
  assert.equal(mock.callCount(), 1)
})

test('descendants come live, header first, with their links and true times, and are released when they end', async t => {
  const { dsh, root, tab } = await open(t)
  await tab.mount()
  const family = [root]
  for (const id of ['child', 'grandchild', 'great-grandchild']) {
    family.push(await dsh.spawn(family.at(-1), id))
    await tab.rest()
  }
  for (const [index, child] of family.slice(1).entries()) {
    const parent = family[index]
    const callId = `call for ${child.header.id}`
    child.stream('Hel')
    child.settle(child.write('assistant/message'))
    await tab.rest()
    assert.deepEqual(
      [logged(tab, child), tab.eventsOf(child)[0].type, child.references],
      [wholeLog(child), 'session', 1],
    )
    assert.deepEqual(added(tab, parent, 'sublane/child'), [{ childId: child.header.id, callId }])
    assert.deepEqual(
      added(tab, parent, 'sublane/timing').map(timing => timing.callId),
      [callId],
    )
    // The list tells of its end before its last event comes.
    child.write('turn/end')
    dsh.setRunning(child, false)
    await tab.rest()
    assert.deepEqual([logged(tab, child), child.references], [wholeLog(child), 0])
  }
  assert.equal(tab.notice, '')
})

test('a child from before the plugin comes whole, with the length of its copied history; a fork does not', async t => {
  const { dsh, root, tab } = await open(t)
  const child = dsh.create('child', { ...ofRoot, seedLength: 2 })
  const fork = dsh.create('fork', { parentSession: 'root' })
  for (const session of [child, fork]) session.log(...notes(PAGE_EVENTS * 3 + 1))
  await tab.mount()
  assert.deepEqual(
    [tab.eventsOf(child), tab.eventsOf(fork), added(tab, root, 'sublane/child')],
    [wholeLog(child), [], []],
  )
})

test('a child whose header cannot be had is left out, and the tab says so', async t => {
  const { dsh, tab } = await open(t)
  const child = dsh.create('child', ofRoot)
  dsh.nodeServices.sessionPersistence = undefined
  await tab.mount()
  assert.deepEqual(tab.eventsOf(child), [])
  assert.match(tab.notice, /^The work of some subagents is missing.*no sessionPersistence\.list/)
})

test('a child that is given more work is followed again', async t => {
  const { dsh, root, tab } = await open(t)
  const child = await dsh.spawn(root, 'child')
  dsh.setRunning(child, false)
  await tab.mount()
  dsh.setRunning(child, true)
  await tab.rest()
  child.log('turn/start')
  await tab.rest()
  assert.deepEqual(logged(tab, child), wholeLog(child))
})

test('an unmount releases every child, and a remount brings what was missed, once', async t => {
  const { dsh, root, tab } = await open(t)
  const child = await dsh.spawn(root, 'child')
  await tab.mount()
  const { source } = child
  tab.unmount()
  assert.equal(child.references, 0)
  child.log(...notes(PAGE_EVENTS * 2))
  const second = await dsh.spawn(root, 'second')
  void tab.mount()
  tab.unmount()
  await tab.rest()
  assert.deepEqual([source.all.size, child.references, second.references], [0, 0, 0])
  await tab.mount()
  assert.deepEqual([logged(tab, child), logged(tab, second)], [wholeLog(child), wholeLog(second)])
  assert.deepEqual([child.references, added(tab, root, 'sublane/child').length], [1, 2])
})

test('only so many children are followed at once; the rest are counted, and get their turn', async t => {
  const { dsh, root, tab } = await open(t)
  await tab.mount()
  const children = []
  for (let index = 0; index < MAX_FOLLOWED + 3; index++) children.push(await dsh.spawn(root, `child ${index}`))
  await tab.rest()
  assert.equal(children.filter(child => child.references).length, MAX_FOLLOWED)
  assert.match(tab.notice, /until others end: 3$/)
  for (const child of children) dsh.setRunning(child, false)
  await tab.rest()
  assert.deepEqual(
    children.map(child => [logged(tab, child), child.references]),
    children.map(child => [wholeLog(child), 0]),
  )
  assert.equal(tab.notice, '')
})

test('a child waits for the older history that holds its call', async t => {
  const { dsh, root, tab } = await open(t)
  const child = await dsh.spawn(root, 'child')
  root.log(...notes(PAGE_EVENTS))
  for (const { event } of root.entries.slice(-PAGE_EVENTS)) event.time += 1000
  await tab.mount()
  assert.deepEqual([tab.eventsOf(child), added(tab, root, 'sublane/child')], [[], []])
  tab.element.dispatchEvent(new Event('sublane-need-older'))
  await tab.rest()
  assert.deepEqual([logged(tab, child), added(tab, root, 'sublane/child').length], [wholeLog(child), 1])
})

test('a child that cannot be read is named, is not held, and comes once it can be', async t => {
  const { dsh, root, tab } = await open(t)
  const child = await dsh.spawn(root, 'child')
  child.failure = 'The log is corrupt.'
  await tab.mount()
  await useUpTries(t, tab)
  assert.deepEqual(
    [tab.notice, child.references],
    ['The work of some subagents is missing. child: The log is corrupt.', 0],
  )
  child.failure = undefined
  t.mock.timers.tick(RETRY_MILLISECONDS)
  await tab.rest()
  assert.deepEqual([tab.notice, logged(tab, child)], ['', wholeLog(child)])
})

test('a dsh that offers no events of a child gives the link, and the tab says why that is all', async t => {
  const { dsh, root, tab } = await open(t, '0.1.5')
  await dsh.spawn(root, 'child')
  await tab.mount()
  await useUpTries(t, tab)
  assert.deepEqual(added(tab, root, 'sublane/child'), [{ childId: 'child', callId: 'call for child' }])
  assert.match(tab.notice, /does not offer the events of a subagent/)
})

test('in rc.8 a running child is asked for again and again, until the tab is left', async t => {
  const { dsh, root } = await startStandIn(t, '0.1.0-rc.8')
  t.mock.timers.enable({ apis: ['setInterval'] })
  const child = await dsh.spawn(root, 'child')
  const shown = []
  const append = events => shown.push(...events.flatMap(({ data }) => data.event?.seq ?? []))
  const family = new Family('root', append, connectHost(dsh.clientContext()), (_topic, _id, problem) =>
    assert.equal(problem, undefined),
  )
  family.showSince(0)
  const leave = family.follow()
  const logAndWait = async count => {
    await rest(dsh)
    child.log(...notes(count))
    t.mock.timers.tick(POLL_MILLISECONDS)
    await rest(dsh)
  }
  await logAndWait(1)
  await logAndWait(PAGE_EVENTS * 2 + 1)
  const seqs = [...child.entries.keys()]
  leave()
  await logAndWait(1)
  assert.deepEqual(shown, seqs)
})
