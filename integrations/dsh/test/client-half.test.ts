import assert from 'node:assert/strict'
import { test } from 'node:test'
import { EventWindow } from '../src/client/event-window.js'
import { Feed } from '../src/client/feed.js'
import { Member } from '../src/client/member.js'
import { connectHost } from '../src/dsh/client.js'

const windowOf = (...seqs) => new EventWindow().add(seqs.map(seq => ({ type: 'user/message', seq, time: seq })))

function follow(events) {
  const shown = []
  const names = events => events.map(event => event.seq)
  const view = {
    appendEvents: events => shown.push(...names(events)),
    prependEvents: events => shown.unshift(...names(events)),
  }
  const session = { events, state: () => ({ events: session.events, hasMore: session.events.first > 0 }) }
  const feed = new Feed(view)
  feed.update(session)
  return { feed, session, view, shown }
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
  assert.deepEqual(
    windows.map(events => feed.canFollow(events)),
    [true, true, true, false, false, false],
  )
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
  const shown = []
  const problems = []
  const host = { ask: () => Promise.reject(new Error('offline')) }
  const member = new Member('session', events => shown.push(...events.map(event => event.data.callId)), {
    host,
    report: (_topic, _id, problem) => problems.push(problem),
  })
  await member.readAfter([{ type: 'tool/call' }])
  host.ask = async (_name, { cursor }) => ({
    records: [{ callId: `call ${cursor}` }],
    cursor: cursor + 1,
    hasMore: cursor === 0,
  })
  await member.readAfter([{ type: 'tool/result' }])
  assert.deepEqual(shown, ['call 0', 'call 1'])
  assert.deepEqual(problems, ['offline', undefined, undefined])
})

test('another dsh is told the version that the plugin is made for', () => {
  const sessions = { binding: () => ({ session: {} }) }
  const host = connectHost({ get: name => ({ sessions })[name] })
  assert.throws(
    () => host.session('id'),
    /made for dsh 0\.1\.0-rc\.8, and 0\.1\.2 or later\. This dsh has no binding\.eventSource or conversationEvents/,
  )
})
