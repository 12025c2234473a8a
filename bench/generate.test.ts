import assert from 'node:assert/strict'
import { test } from 'node:test'
import { generate, SHAPES } from './generate.js'

const text = plan => [...generate(plan)].join('')

for (const shape of SHAPES) {
  test(`${shape}: the seed alone decides the log`, () => {
    assert.equal(text({ subCalls: 200, shape, seed: 7 }), text({ subCalls: 200, shape, seed: 7 }))
    assert.notEqual(text({ subCalls: 200, shape, seed: 7 }), text({ subCalls: 200, shape, seed: 8 }))
  })

  test(`${shape}: 10,000 sub-calls of about 730 bytes, with no gap in seq`, () => {
    const log = text({ subCalls: 10_000, shape })
    const events = log
      .trimEnd()
      .split('\n')
      .slice(1)
      .map(line => JSON.parse(line))
    assert.equal(
      events.findIndex((event, index) => event.seq !== index),
      -1,
    )
    const settles = events.filter(event => event.type === 'tool/code-dispatch')
    assert.equal(settles.length, 10_000)
    const parents = new Set(settles.map(event => event.data.parentCallId)).size
    assert.ok(shape === 'one-parent' ? parents === 1 : parents > 100, `${parents} parents`)
    const each = Buffer.byteLength(log) / 10_000
    assert.ok(Math.abs(each - 730) < 30, `${each} bytes per sub-call`)
  })
}
