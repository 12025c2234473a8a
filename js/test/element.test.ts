// <sublane-view> in Chromium. In a page, `view` is the element with that id.
/* global view, other, drawn, memory */

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { test } from 'node:test'
import { gzipSync } from 'node:zlib'
import { threeSubCalls } from '../../e2e/support/logs.js'
import { ELEMENT, eventsOf, hostTest, pageOf, project, server, turnsLog, turnsSnapshot } from './element-host.js'

const log = threeSubCalls()
server.files.set('/run.jsonl', log)
server.files.set('/stalled.jsonl', (_, response) => response.write(' '))
const WITH_SOURCE = '<sublane-view id="view" src="/run.jsonl"></sublane-view>'
const SIX_ROWS = [1, 2, 3, 4, 5, 6]

test('importing it in Node does no harm', () => {
  const program =
    "const { SublaneView } = await import('sublane/element'); console.log(SublaneView.name.includes('SublaneView'), typeof HTMLElement)"
  assert.equal(
    execFileSync('node', ['--input-type=module', '-e', program], { cwd: project, encoding: 'utf8' }),
    'true undefined\n',
  )
})

hostTest('under a strict policy it works, is styled and has a height', async ({ page, viewer, visit, heard }) => {
  await visit(pageOf(WITH_SOURCE))
  assert.deepEqual(await heard('load', 1), [{ field: 'src' }])
  assert.deepEqual(await viewer.numbers(), SIX_ROWS)
  assert.equal((await viewer.cell(3).boundingBox()).height, 24)
  assert.equal((await page.locator('.sublane').boundingBox()).height, 480)
  await viewer.cell(3).click()
  const [{ index, name, durationMs }] = await heard('select', 1)
  assert.deepEqual([index, name, durationMs], [3, 'bash', 800])
})

hostTest(
  "without 'wasm-unsafe-eval' a message names it",
  async ({ page, viewer, visit, heard }) => {
    await visit((_, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': "default-src 'self'" })
        .end(pageOf(WITH_SOURCE)),
    )
    const [{ field, message }] = await heard('error', 1)
    assert.equal(field, 'wasm')
    assert.match(message, /'wasm-unsafe-eval'/)
    assert.match(await viewer.alert.textContent(), /'wasm-unsafe-eval'/)
    assert.match(await page.evaluate(log => view.load(log).catch(String), log), /'wasm-unsafe-eval'/)
  },
  { expected: /policy violation: script-src/ },
)

hostTest('load takes every kind of input, in the page or out of it', async ({ page, visit }) => {
  await visit()
  const counts = await page.evaluate(
    async ([log, packed, events, snapshot]) => {
      const counts = []
      for (const input of [
        log,
        snapshot,
        new Uint8Array(packed),
        snapshot,
        new File([log], 'a.jsonl'),
        snapshot,
        events,
      ]) {
        await view.load(input)
        counts.push(view.shadowRoot.querySelectorAll('[data-kind][data-index]').length)
      }
      const late = Object.assign(document.createElement('sublane-view'), { id: 'other' })
      await late.load(log)
      document.body.append(late)
      return counts
    },
    [log, [...gzipSync(log)], eventsOf(log), turnsSnapshot(1)],
  )
  assert.deepEqual(counts, [6, 2, 6, 2, 6, 2, 6])
  await page.locator('#other [data-index="6"]').waitFor()
})

hostTest('two elements keep apart, and one outlives the other', async ({ page, visit, heard }) => {
  await visit(
    pageOf(
      `${WITH_SOURCE}<sublane-view id="other" tab="waterfall" theme="dark" lang="zh" src="/run.jsonl"></sublane-view>`,
    ),
  )
  await heard('load', 2)
  assert.deepEqual(await page.getByRole('tab', { selected: true }).allTextContents(), ['Trajectory', '瀑布图'])
  assert.deepEqual(
    await page.locator('.sublane').evaluateAll(roots => roots.map(root => getComputedStyle(root).colorScheme)),
    ['light dark', 'dark'],
  )
  await page.locator('#view [data-index="3"]').click()
  assert.equal(await page.locator('#other').getByRole('treeitem', { selected: true }).count(), 0)
  await page.evaluate(() => view.remove())
  await page.getByRole('tab').first().click()
  assert.equal((await page.locator('#other [data-index="3"]').boundingBox()).height, 24)
  assert.equal(await page.evaluate(() => other.tab), 'trajectory')
})

hostTest("a host's CSS changes nothing but the --sublane-* properties and the box", async ({ page, visit, heard }) => {
  const box = 'sublane-view { position: fixed; inset: 0; }'
  const hostile = `* { color: red !important; font: italic 900 40px/3 serif !important; letter-spacing: 9px !important; word-spacing: 9px;
    text-transform: uppercase !important; text-indent: 50px; text-shadow: 2px 2px lime; white-space: pre; direction: rtl; writing-mode: vertical-rl; }
    div, span, button, input, svg, .sl-row, .sublane { display: none !important; }`
  const look = async css => {
    server.files.set('/host.css', box + css)
    await visit(pageOf(`<link rel="stylesheet" href="/host.css">${WITH_SOURCE}`))
    await heard('load', 1)
    return page.screenshot()
  }
  assert.ok((await look('')).equals(await look(hostile)), 'the pictures differ')
  await look('body { --sublane-background: rgb(1, 2, 3); } sublane-view { width: 200px; height: 90px; }')
  const root = page.locator('.sublane')
  assert.equal(await root.evaluate(root => getComputedStyle(root).backgroundColor), 'rgb(1, 2, 3)')
  assert.deepEqual(await root.boundingBox(), { x: 0, y: 0, width: 200, height: 90 })
})

hostTest('properties set before it is defined are honoured', async ({ page, viewer, visit, heard }) => {
  await visit(pageOf('<sublane-view id="view"></sublane-view>', ''))
  await page.evaluate(
    snapshot => void Object.assign(view, { snapshot, tab: 'waterfall', scale: 'clock', theme: 'dark', hasMore: true }),
    turnsSnapshot(2),
  )
  await page.evaluate(`import('${ELEMENT}').then(() => {})`)
  assert.deepEqual(await heard('load', 1), [{ field: 'snapshot' }])
  await page.locator('[data-theme=dark] [data-scale=clock]').waitFor()
  await viewer.button('Load older').waitFor()
  await page.evaluate(() => void (view.tab = 'trajectory'))
  assert.deepEqual(await viewer.numbers(), [1, 2, 3, 4])
})

/** Scrolls to the middle, folds a turn and selects a row. Returns a check that all of that still holds. */
async function takePlace({ page, viewer }) {
  await viewer.list.evaluate(list => void (list.scrollTop = 1010))
  await viewer.painted()
  await page.locator('[role=treeitem][data-row=turn]').nth(3).locator('.sl-twisty').click()
  await page.locator('[data-kind=user]').nth(4).click()
  const place = async () => ({
    top: await viewer.topRow(),
    scrolled: await viewer.list.evaluate(list => list.scrollTop),
    selected: await viewer.selected.textContent(),
    folded: await page.getByRole('treeitem', { expanded: false }).allTextContents(),
    panels: await viewer.panel.count(),
  })
  const before = await place()
  assert.deepEqual([before.scrolled > 900, before.folded.length], [true, 1])
  return async () => {
    await viewer.selected.waitFor()
    assert.deepEqual(await place(), before)
  }
}

hostTest('a whole new snapshot for each event keeps folds, selection and scroll', async host => {
  await host.visit()
  await host.page.evaluate(snapshot => view.load(snapshot), turnsSnapshot(60))
  const assertPlace = await takePlace(host)
  await host.page.evaluate(async ({ nodes }) => {
    for (let count = 121; count <= nodes.length; count++) {
      view.snapshot = { nodes: nodes.slice(0, count), running: true }
      await drawn()
    }
  }, turnsSnapshot(65))
  await assertPlace()
  await host.page.getByText('65 turns').waitFor()
})

hostTest('a move keeps everything, and a return after removal shows the same run and place', async host => {
  const { page, visit, heard } = host
  const events = eventsOf(turnsLog(60)).filter(event => 'seq' in event)
  await visit()
  await page.evaluate(async events => {
    await view.load(events.slice(30, 200))
    view.appendEvents(events.slice(200, -6))
    view.prependEvents(events.slice(0, 30))
  }, events)
  await host.viewer.painted()
  const assertPlace = await takePlace(host)
  const list = await host.viewer.list.elementHandle()
  await page.evaluate(() => document.body.appendChild(document.createElement('div')).append(view))
  await assertPlace()
  assert.ok(await list.evaluate(list => list.isConnected))
  const left = await page.evaluate(async events => {
    const removed = view
    removed.remove()
    await Promise.resolve()
    const left = removed.shadowRoot.querySelectorAll('.sublane').length
    removed.appendEvents(events)
    await drawn()
    document.body.append(removed)
    return left
  }, events.slice(-6))
  assert.equal(left, 0)
  await assertPlace()
  await page.getByText('60 turns').waitFor()
  assert.deepEqual([(await heard('load', 1)).length, (await heard('select', 1)).length], [1, 1])
})

hostTest(
  'events wait in order for the WebAssembly, and overlaps are skipped in silence',
  async ({ page, viewer, visit }) => {
    await visit(pageOf('', ''))
    await page.evaluate(
      async ([address, events]) => {
        await import(address)
        const made = document.body.appendChild(document.createElement('sublane-view'))
        made.appendEvents(events[5])
        made.appendEvents(events.slice(5, 9))
        made.appendEvents(
          events
            .slice(7)
            .map(event => JSON.stringify(event))
            .join('\n'),
        )
        made.prependEvents(events.slice(0, 7))
        made.appendEvents(events)
      },
      [ELEMENT, eventsOf(log)],
    )
    await viewer.cell(6).waitFor()
    assert.deepEqual(await viewer.numbers(), SIX_ROWS)
    assert.equal(await viewer.warnings.count(), 0)
  },
)

hostTest(
  'older history is asked for by the control and by scrolling to the top',
  async ({ page, viewer, visit, heard }) => {
    const scroll = async top => {
      await viewer.list.evaluate((list, top) => void (list.scrollTop = top), top)
      await viewer.painted()
    }
    await visit()
    await page.evaluate(snapshot => view.load(snapshot), turnsSnapshot(60))
    await scroll(500)
    await scroll(0)
    assert.equal(await viewer.button('Load older').count(), 0)
    await page.evaluate(() => void (view.snapshot = { ...view.snapshot, hasMore: true }))
    await viewer.button('Load older').click()
    await scroll(500)
    assert.equal((await heard('need-older', 1)).length, 1)
    await scroll(0)
    assert.equal((await heard('need-older', 2)).length, 2)
  },
)

hostTest(
  'an empty snapshot clears the view for another live run, and null takes a snapshot away',
  async ({ page, viewer, visit }) => {
    await visit()
    await page.evaluate(
      ([first, second]) => {
        view.appendEvents(first)
        const cleared = view.load({ nodes: [] })
        view.appendEvents(second)
        return cleared
      },
      [turnsLog(9), log],
    )
    assert.deepEqual([await viewer.numbers(), await viewer.warnings.count()], [SIX_ROWS, 0])
    await page.evaluate(snapshot => view.load(snapshot).then(() => void (view.snapshot = null)), turnsSnapshot(2))
    assert.deepEqual(await viewer.numbers(), [])
  },
)

hostTest('a stalled src holds nothing up', async ({ page, viewer, visit }) => {
  await visit(pageOf('<sublane-view id="view" src="/stalled.jsonl"></sublane-view>'))
  await viewer.progress.waitFor()
  await page.evaluate(log => view.load(log), log)
  assert.deepEqual([await viewer.numbers(), await viewer.alert.count()], [SIX_ROWS, 0])
})

hostTest(
  'each wrong value names its field and leaves the last good view',
  async ({ page, viewer, visit, heard }) => {
    const wrong = [
      ['snapshot', 'view.snapshot = 7', /Number/],
      ['snapshot', 'view.snapshot = { nodes: 3 }', /`nodes`/],
      ['snapshot', 'view.snapshot = { nodes: [{ kind: "user", time: "noon" }] }', /time/],
      ['snapshot', 'const nodes = []; nodes.push(nodes); view.snapshot = { nodes }', /JSON/],
      ['tab', 'view.setAttribute("tab", "flame")', /flame/],
      ['scale', 'view.scale = "log"', /"dispatch" or "clock"/],
      ['theme', 'view.theme = "sepia"', /sepia/],
      ['lang', 'view.lang = "fr"', /"fr"/],
      ['hasMore', 'view.hasMore = "yes"', /true or false/],
      ['src', 'view.src = "/missing.jsonl"', /missing.jsonl.*404/],
      ['load', 'view.load(7)', /Number/],
      ['load', 'view.load("not a log")', /No log/],
      ['append', 'view.appendEvents([{ type: "turn/start" }, null])', /events\[1\]/],
      ['append', 'view.appendEvents("not an event")', /No line/],
      ['prepend', 'view.prependEvents({})', /`type`/],
    ]
    await visit(pageOf(WITH_SOURCE))
    await heard('load', 1)
    for (const [place, [field, program, cause]] of wrong.entries()) {
      await page.evaluate(`{ ${program}; undefined }`)
      const error = (await heard('error', place + 1))[place]
      assert.equal(error.field, field, program)
      assert.ok(error.message.startsWith(`${field}: `), error.message)
      assert.match(error.message, cause)
      assert.deepEqual([await viewer.numbers(), await viewer.warnings.count()], [SIX_ROWS, 0], program)
    }
    assert.deepEqual(await page.evaluate(() => [view.tab, view.theme, view.hasMore, view.snapshot]), [
      'trajectory',
      null,
      false,
      null,
    ])
    await page.evaluate(
      ([snapshot, log]) => view.load(snapshot).then(() => view.appendEvents(log)),
      [turnsSnapshot(1), log],
    )
    assert.match((await heard('error', wrong.length + 1)).at(-1).message, /^append: .*snapshot/)
  },
  { expected: /404/ },
)

hostTest('removal at any moment is safe', async ({ page, viewer, visit, heard }) => {
  await visit()
  await page.evaluate(async log => {
    const element = view
    await element.load(log)
    for (let moment = 0; moment < 24; moment++) {
      element.tab = moment % 2 ? 'waterfall' : 'trajectory'
      element.shadowRoot.querySelector('[role=treeitem]')?.click()
      element.shadowRoot.querySelector('[role=tree]')?.scrollBy(0, 300)
      if (moment % 3 === 0) element.load(log)
      for (let wait = 0; wait < moment; wait++) await (moment < 16 ? undefined : new Promise(done => setTimeout(done)))
      element.remove()
      await new Promise(done => setTimeout(done))
      document.body.append(element)
    }
    element.tab = 'trajectory'
  }, turnsLog(400))
  await page.getByText('400 turns').waitFor()
  await viewer.cell(1).waitFor()
  assert.deepEqual(await heard('error', 0), [])
})

hostTest('200 mounts leave memory, listeners and nodes as they were', async ({ page, visit }) => {
  await visit(pageOf(''))
  const tools = await page.context().newCDPSession(page)
  const cycle = async count => {
    const bytes = await page.evaluate(
      async ([count, events]) => {
        for (let round = 0; round < count; round += 5) {
          const views = [0, 1, 2, 3, 4].map(place =>
            Object.assign(document.createElement('sublane-view'), { tab: place % 2 ? 'waterfall' : 'trajectory' }),
          )
          document.body.append(...views)
          await Promise.all(views.map(view => view.load(events.slice(0, -8))))
          for (const view of views) {
            view.appendEvents(events.slice(-8, -6))
            view.shadowRoot.querySelector('[role=treeitem]:last-child').click()
          }
          await new Promise(done => setTimeout(done))
          document.body.replaceChildren()
        }
        await drawn()
        return memory.buffer.byteLength
      },
      [count, eventsOf(log)],
    )
    for (let pass = 0; pass < 3; pass++) await tools.send('HeapProfiler.collectGarbage')
    const { nodes, jsEventListeners } = await tools.send('Memory.getDOMCounters')
    return { bytes, nodes, jsEventListeners }
  }
  const warm = await cycle(30)
  assert.deepEqual(await cycle(200), warm)
})

hostTest(
  "a refused run's events never join the run before it",
  async ({ page, viewer, visit }) => {
    for (const refuse of ["view.src = '/missing.jsonl'", 'view.load([])', 'view.load(7)']) {
      await visit()
      await page.evaluate(log => view.load(log), turnsLog(9))
      await page.evaluate(`{ ${refuse}; view.appendEvents(${JSON.stringify(log)}) }`)
      await viewer.row('Check the project').waitFor()
      assert.deepEqual([await viewer.numbers(), await viewer.warnings.count()], [SIX_ROWS, 0], refuse)
    }
  },
  { expected: /404/ },
)

hostTest('events given during a load are applied after it, in order', async ({ page, viewer, visit, heard }) => {
  await visit()
  await page.evaluate(
    events => {
      view.load(events.slice(7, 13))
      view.appendEvents(JSON.stringify(events.slice(13)))
      view.prependEvents(events.slice(0, 7))
    },
    eventsOf(turnsLog(3)),
  )
  await viewer.cell(6).waitFor()
  assert.deepEqual([await viewer.numbers(), await heard('error', 0)], [SIX_ROWS, []])
})

hostTest(
  'the inspector follows a result that changes to other text of the same length',
  async ({ page, viewer, visit }) => {
    const snapshot = text => ({
      nodes: [{ kind: 'tool-result', callId: 'a', time: 1, content: [{ type: 'text', text }] }],
    })
    await visit()
    await page.evaluate(snapshot => view.load(snapshot), snapshot('old'))
    await viewer.cell(1).click()
    await page.evaluate(snapshot => void (view.snapshot = snapshot), snapshot('new'))
    await viewer.panel.locator('[data-section=result]').getByText('new').waitFor()
  },
)

hostTest('a snapshot that is set with a search and a filter on moves nothing', async ({ page, viewer, visit }) => {
  const failure = place => ({
    kind: 'tool-result',
    callId: `${place}`,
    call: { name: 'read', argsRaw: '' },
    time: 1,
    isError: place % 2 === 0,
  })
  const snapshot = { nodes: Array.from({ length: 400 }, (_, place) => failure(place)) }
  await visit()
  await page.evaluate(snapshot => view.load(snapshot), snapshot)
  await viewer.button('Filter and fold').click()
  await viewer.button('Failures').click()
  await viewer.search.fill('read')
  await viewer.scrollTo(0.5)
  const look = async () => [await viewer.topRow(), await page.locator('.sl-match-count').textContent()]
  const before = await look()
  await page.evaluate(snapshot => void (view.snapshot = snapshot), snapshot)
  assert.deepEqual(await look(), before)
  assert.equal(before[1], '400 matches, 200 hidden by the filter')
})

hostTest('a src shows its first rows while the rest is on its way', async ({ viewer, visit }) => {
  server.files.set('/half.jsonl', (_, response) => response.write(turnsLog(60)))
  await visit(pageOf('<sublane-view id="view" src="/half.jsonl"></sublane-view>'))
  await viewer.row('Prompt 1.').waitFor()
  assert.equal(await viewer.progress.count(), 1)
})
