import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setImmediate } from 'node:timers/promises'
import { EventWindow } from '../src/client/event-window.js'
import { Feed } from '../src/client/feed.js'
import { connectSessions } from '../src/dsh.js'

const windowOf = (...seqs) => new EventWindow().add(seqs.map(seq => ({ type: 'user/message', seq, time: seq })))

function follow(events) {
  const [shown, problems] = [[], []]
  const names = events => events.map(event => event.seq ?? event.data.callId)
  const view = { append: events => shown.push(...names(events)), prepend: events => shown.unshift(...names(events)) }
  const session = { events, state: () => ({ events: session.events, hasMore: session.events.first > 0 }) }
  const feed = new Feed(view, problem => problems.push(problem))
  feed.update(session)
  return { feed, session, view, shown, problems }
}

test('each event reaches the view once and in order, however it arrives', () => {
  const { feed, session, view, shown } = follow(windowOf(3, 2))
  assert.equal(view.hasMore, true)
  session.events = windowOf(5, 4, 3, 3, 2, 0, 1)
  feed.update(session)
  feed.update(session)
  assert.deepEqual([shown, view.hasMore], [[0, 1, 2, 3, 4, 5], false])
})

test('a gap or a rewritten tail is never joined to what is shown', () => {
  const { feed } = follow(windowOf(1, 2, 3))
  const rewritten = windowOf(1, 2).add([{ type: 'turn/end', seq: 3, time: 99 }])
  const windows = [windowOf(), windowOf(3, 4), windowOf(4, 5), windowOf(5, 6), windowOf(1, 2), rewritten]
  assert.deepEqual(windows.map(events => feed.canFollow(events)), [true, true, true, false, false, false])
})

test('older history is fetched until there is something new, or the host fails', async () => {
  const { feed, session } = follow(windowOf(3, 4, 5))
  session.events = windowOf(5)
  session.loadOlder = async () => session.events.add([{ seq: session.events.first - 1 }])
  await feed.loadOlder(session)
  assert.equal(session.events.first, 2)
  let attempts = 0
  Object.assign(session, { events: windowOf(5), loadOlder: async () => attempts++ })
  await feed.loadOlder(session)
  assert.equal(attempts, 1)
})

test('a failed read of true times is told, and the next tool event makes it good', async () => {
  const { feed, session, shown, problems } = follow(windowOf(0))
  session.readTimings = () => Promise.reject(new Error('offline'))
  await feed.readTimings(session)
  session.readTimings = async cursor => ({ timings: [{ callId: `call ${cursor}` }], cursor: cursor + 1, hasMore: cursor === 0 })
  session.events.add([{ type: 'tool/result', seq: 1, time: 1 }])
  feed.update(session)
  await setImmediate()
  assert.deepEqual(shown, [0, 1, 'call 0', 'call 1'])
  assert.deepEqual(problems, ['offline', undefined, undefined])
})

test('another dsh is told the version that the plugin is made for', () => {
  assert.throws(() => connectSessions({ get: () => undefined }), /made for dsh 0\.1\.0-rc\.8\. This dsh has no conversationEvents\.register/)
})
