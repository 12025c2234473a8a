import assert from 'node:assert/strict'
import { test } from 'node:test'
import { comparisonTable, verdict } from './comparison.js'
import { Samples } from './samples.js'

test('a figure is worse or better only if the middle halves are apart', () => {
  assert.equal(verdict([10, 11, 12, 13, 14], [1, 7, 8, 9, 99]), '**worse**')
  assert.equal(verdict([1, 7, 8, 9, 99], [10, 11, 12, 13, 14]), 'better')
  assert.equal(verdict([10, 11, 12, 13, 14], [9, 10, 11, 12, 13]), 'within the noise')
})

test('the table has the figures that both builds gave', () => {
  const own = new Samples()
  const other = new Samples()
  const plan = { shape: 'many-turns', subCalls: 1000 } as const
  own.recorder(plan)('fold', 'ms', 30)
  own.recorder(plan)('append, Tokens', 'ms', 5)
  other.recorder(plan)('fold', 'ms', 20)
  assert.deepEqual(comparisonTable(own, other).split('\n').slice(2), [
    '| fold | many-turns | 1k | 30.0 ms (one run) | 20.0 ms (one run) | 1.50 | **worse** |',
  ])
})
