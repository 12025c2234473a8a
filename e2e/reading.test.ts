// A run reads at a glance: labels, the inspector's content, and the changed files.

import assert from 'node:assert/strict'
import { LogWriter } from '../bench/log-writer.js'
import { pageTest } from './support/page-test.js'
import { readShared, withoutShared } from './support/shared.js'

const HOSTILE =
  '<img src="https://elsewhere.invalid/a.png" onerror="document.title=1"><script>document.title=2</script>'
const DEEP = 'packages/storefront/source/features/checkout/summary/pricing/rules/seasonal/total.ts'

function editing(reply = 'Done.'): string {
  const read = { id: 'read', name: 'read', arguments: { file_path: DEEP } }
  const edit = {
    id: 'edit',
    name: 'edit',
    arguments: { file_path: DEEP, old_string: `let a = round(x)\n${HOSTILE}`, new_string: 'let a = floor(x)' },
  }
  const test = { id: 'test', name: 'bash', arguments: { command: `npm test ${HOSTILE}` } }
  const log = new LogWriter().startTurn('Mend the total')
  log
    .startStep()
    .wait(900)
    .reply('', [read, edit])
    .wait(10)
    .result(read, 'text')
    .wait(30)
    .result(edit, 'updated')
    .endStep()
  log.startStep().wait(400).reply('', [test]).wait(70_000).result(test, 'Two tests failed\nin cart', true).endStep()
  return log.startStep().wait(100).reply(reply).endStep().endTurn().take()
}

pageTest(
  'the long Claude Code log shows 20 calls on its first screen, with whole file names',
  async ({ viewer, server }) => {
    await viewer.visitLog(server, readShared('corpus/claude-code/long.jsonl'))
    const calls = await viewer.list.locator('[data-kind=tool]').evaluateAll(rows =>
      rows
        .filter(row => row.getBoundingClientRect().bottom <= innerHeight)
        .map(row => ({
          text: row.querySelector('.sl-text').textContent,
          isCut: [...row.querySelectorAll('.sl-file')].some(file => file.scrollWidth > file.clientWidth),
        })),
    )
    assert.ok(calls.length >= 20, `${calls.length} calls`)
    assert.deepEqual(
      calls.filter(({ text, isCut }) => isCut || text.startsWith('{')),
      [],
    )
  },
  { skip: withoutShared, tab: { viewport: { width: 1440, height: 900 } } },
)

pageTest(
  'a path loses its middle before its name, and a failed row has its error',
  async ({ viewer, server }) => {
    await viewer.visitLog(server, editing())
    const isCut = part =>
      viewer
        .cell(2)
        .locator(part)
        .evaluate(span => span.scrollWidth > span.clientWidth)
    assert.deepEqual([await isCut('.sl-folders'), await isCut('.sl-file')], [true, false])
    assert.equal(await viewer.cell(3).locator('.sl-counted').textContent(), '+1 −2')
    assert.equal(await viewer.cell(4).locator('.sl-error').textContent(), 'Two tests failed')
    assert.equal(await viewer.cell(4).locator('.sl-duration').textContent(), '+1m 10s')
  },
  { tab: { viewport: { width: 640, height: 600 } } },
)

pageTest(
  'the header has the agent, the local date, the length and the failures',
  async ({ viewer, server }) => {
    await viewer.visitLog(server, editing())
    await viewer.page.locator('.sl-length').waitFor()
    assert.match(await viewer.page.locator('.sl-counts').textContent(), /^dsh.*2026-01-05 17:001m 11s1 failed/)
    assert.match(await viewer.page.locator('.sl-counts time').getAttribute('title'), /^2026-01-05T09:00.*Z$/)
  },
  { tab: { timezoneId: 'Asia/Shanghai' } },
)

pageTest(
  'a step with no header is folded and inspected on its first row, by mouse and by keys',
  async ({ viewer, server }) => {
    await viewer.visitLog(server, editing())
    assert.deepEqual(await viewer.list.locator('[data-row=group] .sl-name').allTextContents(), ['Step 3'])
    await viewer.cell(2).locator('.sl-step-twisty').click()
    assert.deepEqual(await viewer.numbers(), [1, 2, 4, 5])
    assert.match(await viewer.cell(2).textContent(), /\+1 more/)
    await viewer.cell(2).locator('.sl-step').click()
    assert.equal(await viewer.panel.locator('.sl-subject .sl-name').textContent(), 'Step 1')
    await viewer.press('ArrowRight', 'ArrowDown', 'ArrowLeft')
    assert.deepEqual(await viewer.numbers(), [1, 2, 3, 4, 5])
    assert.equal(await viewer.panel.locator('.sl-subject .sl-name').textContent(), 'Step 1')
    await viewer.press('}')
    assert.match(
      await viewer.row('Turn 1').textContent(),
      /Mend the total.*1 failed.*read 1 file, edited 1, ran 1 command/,
    )
  },
)

pageTest(
  'the inspector leads with the error, a diff marks what changed, and Changes lists it',
  async ({ viewer, server }) => {
    await viewer.visitLog(server, editing())
    await viewer.cell(4).click()
    assert.match(
      await viewer.panel.locator('.sl-panel-body').textContent(),
      /^#4 bash1m 10sTwo tests failedCopy as MarkdownCommand.*npm test.*Result.*in cart.*Start/s,
    )
    await viewer.press('m')
    await viewer.panel.getByText('Changes made by shell commands are not known.').waitFor()
    await viewer.panel.getByRole('button', { name: /total\.ts/ }).click()
    assert.deepEqual(await viewer.panel.locator('[data-change=added]').allTextContents(), ['let a = floor(x)'])
    await viewer.button('#3 edit').click()
    assert.match(await viewer.selected.textContent(), /#3/)
  },
)

pageTest(
  'markup, script links and remote pictures stay inert in Markdown, labels and diffs',
  async ({ viewer, server }) => {
    const reply = `# Done\n\n**All** pass. [safe](https://elsewhere.invalid/x) [bad](javascript:document.title=3) ![p](https://elsewhere.invalid/p.png)\n\n${HOSTILE}`
    await viewer.visitLog(server, editing(reply))
    for (const index of [3, 4, 5]) {
      await viewer.cell(index).click()
      await viewer.panel.getByText('<script>document.title=2</script>').first().waitFor()
      assert.equal(await viewer.page.locator('main :is(img, script, iframe)').count(), 0)
    }
    assert.equal(await viewer.panel.locator('strong').textContent(), 'All')
    const links = await viewer.panel.locator('a').evaluateAll(links => links.map(link => [link.href, link.rel]))
    assert.deepEqual(links, [['https://elsewhere.invalid/x', 'noopener noreferrer']])
    await viewer.button('Raw').click()
    await viewer.panel.getByText('**All** pass.').waitFor()
    assert.match(await viewer.page.title(), /Sublane/)
  },
)

pageTest('a reply that is too long for Markdown is shown plain, and says so', async ({ viewer, server }) => {
  await viewer.visitLog(server, editing('**bold** '.repeat(9000)))
  await viewer.cell(5).click()
  await viewer.panel.getByText('too long to render as Markdown').waitFor()
  assert.equal(await viewer.panel.locator('strong').count(), 0)
})

pageTest('the panel and the labels can be made wider', async ({ viewer, server }) => {
  await viewer.visitLog(server, editing(), '#tab=waterfall&panel=inspector')
  const widthOf = async locator => (await locator.boundingBox()).width
  for (const [name, column, move] of [
    ['panel', viewer.panel, -100],
    ['labels', viewer.page.locator('.sl-lane-label').first(), 100],
  ]) {
    const before = await widthOf(column)
    const edge = await viewer.page.getByRole('separator', { name }).boundingBox()
    await viewer.page.mouse.move(edge.x + 3, edge.y + 200)
    await viewer.page.mouse.down()
    await viewer.page.mouse.move(edge.x + 3 + move, edge.y + 200)
    await viewer.page.mouse.up()
    await viewer.painted()
    assert.ok(Math.abs((await widthOf(column)) - before - 100) <= 1, name)
  }
})

pageTest(
  'a short, wide window keeps its rows beside an open panel',
  async ({ viewer, server }) => {
    await viewer.visitLog(server, editing(), '#panel=inspector')
    assert.ok(await viewer.isInView(viewer.cell(3)))
  },
  { tab: { viewport: { width: 640, height: 330 } } },
)
