// The limits that take millions of records to reach.

import assert from 'node:assert/strict'
import { join } from 'node:path'
import { threeSubCalls } from '../support/logs.js'
import { pageTest } from '../support/page-test.js'
import { writeFolder } from '../support/sessions.js'

const times = (count, text) => Array(count).fill(text).join(',')

/** Each line holds a thousand. */
const INPUTS = [
  [
    '4,000,000 calls and messages',
    4001,
    `{"type":"assistant/message","data":{"content":[${times(1000, '{"type":"text","text":"a"}')}]}}\n`,
  ],
  ['2,000,000 spans', 2001, `{"resourceSpans":[{"scopeSpans":[{"spans":[${times(1000, '{"name":"a"}')}]}]}]}\n`],
]

for (const [limit, lines, line] of INPUTS) {
  pageTest(`more than ${limit} are refused by name, and the open log stays`, async ({ viewer, context }) => {
    await viewer.open(threeSubCalls())
    const before = await viewer.cells()
    await viewer.drop(join(writeFolder(context, { 'large.jsonl': line.repeat(lines) }), 'large.jsonl'))
    assert.match(await viewer.alert.textContent({ timeout: 100_000 }), new RegExp(`over the limit of ${limit}`))
    await viewer.idle()
    assert.deepEqual(await viewer.cells(), before)
  })
}
