// Real logs of each format, opened in the page and read back from its DOM.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { pageTest } from './support/page-test.js'
import { readShared, withoutShared } from './support/shared.js'

/** `actual`, cut down to the fields that `expected` gives. */
function given(actual, expected) {
  if (Array.isArray(actual)) return actual.map((item, place) => given(item, expected[place]))
  if (!actual || !expected || typeof expected !== 'object') return actual
  return Object.fromEntries(Object.keys(expected).map(field => [field, given(actual[field], expected[field])]))
}

const figures = withoutShared ? {} : JSON.parse(readShared('corpus/expected.json').toString())
const logs = Object.keys(figures).filter(name => !name.endsWith('.zip'))

test('the corpus lists each format', { skip: withoutShared }, () => {
  assert.deepEqual([...new Set(logs.map(name => name.split('/')[0]))].sort(), ['claude-code', 'codex', 'dsh', 'otel'])
})

for (const name of logs) {
  pageTest(`${name} shows its figures`, async ({ viewer }) => {
    await viewer.open(readShared(`corpus/${name}`), name.split('/').at(-1))
    const cells = await viewer.cells()
    assert.deepEqual(
      cells.map(cell => cell.index),
      cells.map((_, place) => place + 1),
    )
    const calls = cells.filter(cell => cell.kind === 'tool' || cell.kind === 'subtool')
    const summary = { ...(await viewer.counts()), tokens: await viewer.tokens() }
    assert.deepEqual(given({ summary, calls, callsAndSubCalls: calls.length }, figures[name]), figures[name])

    await viewer.showTab('Waterfall')
    const [firstSubCall] = calls.filter(cell => cell.kind === 'subtool')
    await viewer.scrollTo(0)
    assert.equal((await viewer.visibleLanes())[0]?.timing, firstSubCall?.timing)
  })
}
