// <sublane-view immutable>, and its prices.
/* global view, other, drawn */

import assert from 'node:assert/strict'
import { hostTest, pageOf, turnsSnapshot } from './element-host.js'

const BOTH = pageOf('<sublane-view id="view" immutable></sublane-view><sublane-view id="other"></sublane-view>')

/** Gives the page `run`, with one program of 200 running sub-calls whose every reading is counted in `read`. */
const HOST = `
  window.read = new Set()
  window.entry = fields => ({ get callId() { read.add(fields.id); return fields.id }, ...fields })
  window.settled = (place, time) => entry({ id: 's' + place, kind: 'tool-result', call: { name: 'read', argsRaw: '{}' }, callTime: 2000 + place, time })
  window.run = {
    nodes: [{ kind: 'user', seq: 0, time: 1000, content: [{ type: 'text', text: 'Go' }] }],
    runningCalls: [entry({ id: 'p', name: 'run_code', argsRaw: '{}', turn: 1, step: 1, time: 1500 })],
    codeDispatches: new Map([['p', Array.from({ length: 200 }, (_, place) => entry({ id: 's' + place, name: 'read', argsRaw: '{}', time: 2000 + place }))]]),
  }`
/* global run, read, entry, settled */

hostTest(
  'only new objects are read, and any series of changes gives what the last does afresh',
  async ({ page, visit, heard }) => {
    await visit(BOTH)
    await page.evaluate(HOST)
    await page.evaluate(() => void (view.snapshot = run))
    await heard('load', 1)
    const changes = [
      [() => void (run.codeDispatches.get('p')[3] = settled(3, 2500)), ['s3']],
      [
        () => void run.codeDispatches.set('s5', [entry({ id: 'inner', name: 'grep', argsRaw: '{}', time: 2300 })]),
        ['inner'],
      ],
      [() => void run.codeDispatches.set('p', run.codeDispatches.get('p').toSpliced(1, 1).toReversed()), []],
      [() => void (run.nodes = [{ kind: 'context', time: 5, content: 'Earlier' }, ...run.nodes]), []],
      [() => void (run.partial = { turn: 1, step: 2, blocks: [{ kind: 'text', text: 'So' }] }), []],
      [() => void run.codeDispatches.delete('s5'), []],
      [() => void (run.codeDispatches = Object.fromEntries(run.codeDispatches)), []],
    ]
    for (const [change, expected] of changes) {
      await page.evaluate(() => read.clear())
      await page.evaluate(change)
      const [entries, own, afresh] = await page.evaluate(async () => {
        view.snapshot = { ...run }
        const own = await view.export('snapshot')
        // Taken before `other` reads every entry.
        const entries = [...read]
        other.snapshot = run
        return [entries, own, await other.export('snapshot')]
      })
      assert.deepEqual(entries, expected, String(change))
      assert.equal(own, afresh, String(change))
    }
  },
)

hostTest(
  'of many snapshots in one frame the last is drawn, and most are never read',
  async ({ page, viewer, visit, heard }) => {
    await visit(BOTH)
    await page.evaluate(HOST)
    await page.evaluate(() => void (view.snapshot = run))
    await heard('load', 1)
    const count = await page.evaluate(async () => {
      await drawn()
      read.clear()
      for (let round = 1; round <= 100; round++) {
        const added = entry({ id: `added ${round}`, name: `tool-${round}`, argsRaw: '{}', time: 2000 })
        view.snapshot = { ...run, codeDispatches: new Map([['p', [added]]]) }
      }
      await drawn().then(drawn)
      return read.size
    })
    assert.ok(count <= 5, `${count} were read`)
    await viewer.row('tool-100').waitFor()
  },
)

hostTest(
  'a wrong immutable snapshot is refused by field, and the next is shown, also after a removal',
  async ({ page, viewer, visit, heard }) => {
    await visit(BOTH)
    const good = turnsSnapshot(2)
    const wrong = [
      { nodes: 3 },
      { nodes: [...good.nodes, { kind: 'user', time: 'noon' }] },
      { ...good, running: 'yes' },
    ]
    for (const [place, snapshot] of wrong.entries()) {
      await page.evaluate(snapshot => void (view.snapshot = snapshot), good)
      await heard('load', place + 1)
      await page.evaluate(snapshot => void (view.snapshot = snapshot), snapshot)
      assert.match(
        (await heard('error', place + 1))[place].message,
        [/`nodes`/, /nodes\[4\]\.time/, /`running`/][place],
      )
      await viewer.row('Reply 2.').waitFor()
    }
    await page.evaluate(async () => {
      const element = view
      element.remove()
      await drawn()
      element.snapshot = { nodes: [...element.snapshot.nodes, { kind: 'user', time: 9000, content: 'Back again' }] }
      document.body.prepend(element)
    })
    await viewer.row('Back again').waitFor()
    await viewer.row('Reply 2.').waitFor()
  },
)

hostTest('without the attribute, an entry that was changed in place is seen', async ({ page, viewer, visit }) => {
  await visit(BOTH)
  await page.evaluate(async snapshot => {
    other.snapshot = snapshot
    await drawn()
    snapshot.nodes[0].content[0].text = 'Changed in place'
    other.snapshot = snapshot
  }, turnsSnapshot(1))
  await viewer.row('Changed in place').waitFor()
})

hostTest('prices give a cost, and a bad table is refused by field', async ({ page, visit, heard }) => {
  await visit()
  const reply = {
    kind: 'assistant',
    time: 5,
    turn: 1,
    step: 1,
    blocks: [],
    provenance: { model: 'own' },
    usage: { inputTokens: 2e6, outputTokens: 0 },
  }
  await page.evaluate(
    reply => void Object.assign(view, { prices: { own: { input_mtok: 3 } }, snapshot: { nodes: [reply] } }),
    reply,
  )
  await page.locator('.sl-cost', { hasText: '~$6.00' }).waitFor()
  await page.evaluate(() => void (view.prices = { own: { input_mtok: 'three' } }))
  const [{ field, message }] = await heard('error', 1)
  assert.deepEqual([field, await page.evaluate(() => view.prices)], ['prices', { own: { input_mtok: 3 } }])
  assert.match(message, /input_mtok/)
})
