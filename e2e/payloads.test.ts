// Nothing in a log makes the browser fetch or run anything, or floods the page.

import assert from 'node:assert/strict'
import { LogWriter } from '../bench/log-writer.js'
import { zip } from './support/packing.js'
import { pageTest } from './support/page-test.js'
import { childLog, withHeader } from './support/sessions.js'

const program = { id: 'program', name: 'run_code', arguments: {} }

/** One sub-call, whose result has these parts. */
function logOf(name, parts, { prompt = 'Go', args = {} } = {}) {
  const call = { id: 'sub', name, arguments: args }
  const log = new LogWriter().startTurn(prompt).startStep().reply('', [program]).startSubCall(program, call).wait(800)
  log.event('tool/code-dispatch', {
    parentCallId: program.id,
    subCallId: call.id,
    name,
    isError: false,
    content: parts,
  })
  return log.result(program, 'ok').endStep().endTurn().take()
}

function recordRequests(viewer) {
  const requests = []
  // The browser asks for the page's own icon again whenever the address changes.
  viewer.page.on('request', request => request.url().endsWith('/icon.svg') || requests.push(request.url()))
  return requests
}

pageTest('markup: it stays text in rows, titles, the inspector, the session list and warnings', async ({ viewer }) => {
  const markup = '</svg></script><img src=x onerror=ran=1>\x1b[31m\u202e'
  const shown = '</svg></script><img src=x onerror=ran=1>␛[31m⟨U+202E⟩'
  const log = logOf(markup, [{ type: 'text', text: markup }], { prompt: markup, args: { [markup]: markup } })
  const files = {
    'session.jsonl': withHeader(log, { id: 'the-parent' }),
    [`${markup}/child.jsonl`]: `${childLog('child', markup, 10)}{"torn\n`,
  }
  const assertText = async (...places) => {
    for (const place of places) assert.ok((await place.first().textContent()).includes(shown), `${place}`)
    assert.equal(await viewer.page.locator('body img, body script').count(), 0)
    for (const control of ['\x1b', '\u202e']) assert.ok(!(await viewer.page.content()).includes(control))
  }
  await viewer.visitSample()
  const requests = recordRequests(viewer)
  await viewer.choose(zip(files), `${markup}.zip`)
  await viewer.loaded()
  const subCall = viewer.list.locator('[data-kind=subtool]')
  await subCall.click()
  await assertText(viewer.cell(1), subCall, viewer.warnings.locator('li'), viewer.panel.locator('.sl-subject'))
  await assertText(viewer.panel.locator('.sl-key'), viewer.panel.locator('.sl-value').last())
  await viewer.showTab('Waterfall')
  await assertText(viewer.list.locator('[data-subspan] title'))
  await viewer.button('Time').click()
  await assertText(viewer.panel)
  await viewer.button('Sessions').click()
  await assertText(viewer.panel.locator('.sl-session'), viewer.panel.locator('.sl-session').last())
  await viewer.panel.locator('.sl-session button').last().click()
  await assertText(viewer.page.locator('.sl-origin'), viewer.page.locator('.sl-title-text'))
  assert.equal(await viewer.page.evaluate(() => 'ran' in window), false)
  assert.deepEqual(requests, [])
})

pageTest(
  'a raster picture is drawn from its bytes, and an SVG or an address is neither shown nor fetched',
  async ({ viewer, server }) => {
    await viewer.visitSample()
    const png = await viewer.page.evaluate(() => {
      const canvas = Object.assign(document.createElement('canvas'), { width: 3, height: 2 })
      Object.assign(canvas.getContext('2d'), { fillStyle: '#ff8000' }).fillRect(0, 0, 3, 2)
      return canvas.toDataURL().split(',')[1]
    })
    const svg = btoa(`<svg xmlns="http://www.w3.org/2000/svg"><image href="${server.origin}/inner.png"/></svg>`)
    const requests = recordRequests(viewer)
    await viewer.choose(
      logOf('screenshot', [
        { type: 'image', mimeType: 'image/png', data: png },
        { type: 'image', mimeType: 'image/svg+xml', data: svg },
        { type: 'image', mimeType: 'image/png', data: svg },
        { type: 'image', source: { type: 'url', url: `${server.origin}/outer.png` } },
        { type: 'image_url', image_url: { url: `${server.origin}/outer.png` } },
      ]),
    )
    await viewer.loaded()
    await viewer.row('screenshot').click()
    const canvas = viewer.panel.locator('canvas[width="3"][height="2"]')
    assert.deepEqual(
      await canvas.evaluate(canvas => [...canvas.getContext('2d').getImageData(2, 1, 1, 1).data]),
      [255, 128, 0, 255],
    )
    assert.equal(await viewer.panel.locator('canvas, img, image, object, iframe').count(), 1)
    assert.equal(await viewer.panel.getByText('This picture is not shown').count(), 4)
    assert.deepEqual(requests, [])
  },
)

pageTest(
  'huge-payload: the list holds none of 20 MB, and the inspector shows the start and offers the rest',
  async ({ viewer }) => {
    await viewer.open(logOf('cat', [{ type: 'text', text: `The start. ${'Some words. '.repeat(1_750_000)}` }]))
    const size = () => viewer.page.evaluate(() => document.body.textContent.length)
    await viewer.list.locator('[data-kind=subtool]').click()
    assert.match(await viewer.panel.textContent(), /The start\. Some words.*4,000 of about 21,000,011 bytes/)
    assert.ok((await size()) < 10_000)
    await viewer.button('Show more').click()
    await viewer.panel.getByText('64,000 of about').waitFor()
    assert.ok((await size()) > 64_000)
  },
)
