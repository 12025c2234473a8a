import assert from 'node:assert/strict'
import { threeSubCalls } from './support/logs.js'
import { pageTest } from './support/page-test.js'

const refusals = [
  ['an empty file', '', /empty/],
  ['a picture', Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'), /PNG picture/],
  ['JSON of another kind', '{"name": "app", "version": "1.0.0"}', /JSON of another kind/],
]

for (const [name, content, cause] of refusals) {
  pageTest(`${name} is refused with its cause, and what was open stays open`, async ({ viewer }) => {
    await viewer.open(threeSubCalls())
    const before = await viewer.cells()
    await viewer.choose(content, 'other.jsonl')
    assert.match(await viewer.alert.textContent(), cause)
    await viewer.idle()
    assert.deepEqual(await viewer.cells(), before)

    await viewer.choose(threeSubCalls('The next log'))
    await viewer.row('The next log').waitFor()
    await viewer.alert.waitFor({ state: 'hidden' })
  })
}

const failures = [
  ['answers 404', (_, response) => response.writeHead(404).end(), /404/],
  ['hangs up', request => request.socket.destroy(), /fetch|reach|network|connect/i],
]

for (const [name, handler, cause] of failures) {
  pageTest(
    `a URL that ${name} gets a message that names it, and the page still opens a file`,
    async ({ viewer, server }) => {
      server.files.set('/gone.jsonl', handler)
      await viewer.visit('?src=gone.jsonl')
      const message = await viewer.alert.textContent()
      assert.match(message, cause)
      assert.match(message, /gone\.jsonl/)

      await viewer.choose(threeSubCalls('The next log'))
      await viewer.row('The next log').waitFor()
    },
    { allow: /Failed to load resource/ },
  )
}

pageTest('a bad line is skipped with a warning that gives its number', async ({ viewer }) => {
  const lines = threeSubCalls().split('\n')
  lines.splice(6, 0, '{"type": "tool/call", oops')
  await viewer.open(lines.join('\n'))
  assert.match(await viewer.warnings.textContent(), /line 7\b/i)
  assert.equal(await viewer.alert.count(), 0)
  assert.equal((await viewer.cells()).filter(cell => cell.duration === '+0.8s').length, 3)
})

pageTest('markup in a log stays text', async ({ viewer }) => {
  const markup = '<img src="picture.png"><b>bold</b>'
  await viewer.open(threeSubCalls(markup))
  assert.equal((await viewer.cells())[0].text, markup)
  assert.equal(await viewer.page.locator('img[src="picture.png"]').count(), 0)
})
