import assert from 'node:assert/strict'
import { LogWriter } from '../bench/log-writer.js'
import { pageTest } from './support/page-test.js'
import { busyTurns, programTurn, story } from './support/story.js'

const ALL = Array.from({ length: 14 }, (_, place) => place + 1)
const subCalls = viewer => viewer.numbers(viewer.list.locator('[data-kind=subtool]'))

pageTest('Back and Forward retrace tab, selection and search', async ({ viewer, server }) => {
  await viewer.visitLog(server, story())
  await viewer.cell(4).click()
  await viewer.showTab('Waterfall')
  await viewer.row('compile').click()
  await viewer.search.pressSequentially('lint')
  await viewer.page.waitForURL(/q=lint/)
  const after = async move => {
    await viewer.page[move]()
    const selected = await viewer.numbers(viewer.selected)
    return [
      await viewer.page.getByRole('tab', { selected: true }).textContent(),
      selected,
      await viewer.search.inputValue(),
    ]
  }
  assert.deepEqual(await after('goBack'), ['Waterfall', [11], ''])
  assert.deepEqual(await after('goBack'), ['Waterfall', [4], ''])
  assert.deepEqual(await after('goBack'), ['Trajectory', [4], ''])
  assert.deepEqual(await after('goBack'), ['Trajectory', [], ''])
  assert.deepEqual(await after('goForward'), ['Trajectory', [4], ''])
})

pageTest('rows fold singly and all at once, and a folded parent counts what it hides', async ({ viewer, server }) => {
  await viewer.visitLog(server, story())
  await viewer.cell(2).locator('.sl-twisty').click()
  assert.deepEqual(await subCalls(viewer), [10, 11, 12, 13])
  assert.deepEqual(await viewer.cell(2).locator('.sl-chip').allTextContents(), ['4 sub-calls', '1 failed'])
  await viewer.cell(11).click()
  await viewer.press('ArrowLeft', 'ArrowLeft')
  assert.deepEqual(await subCalls(viewer), [])
  await viewer.press('ArrowRight', 'ArrowRight')
  assert.deepEqual(await viewer.numbers(viewer.selected), [10])
  await viewer.button('Filter and fold').click()
  for (const [level, left] of [
    ['Calls', [1, 2, 7, 8, 9, 14]],
    ['Steps', [1, 2, 8, 9]],
    ['Turns', []],
    ['Unfold all', ALL],
  ]) {
    await viewer.button(level).click()
    assert.deepEqual(await viewer.numbers(), left, level)
    if (level === 'Turns') assert.equal(await viewer.page.getByRole('treeitem').count(), 2)
  }
})

pageTest('each filter leaves its rows and their parents', async ({ viewer, server }) => {
  await viewer.visitLog(server, story())
  await viewer.button('Filter and fold').click()
  for (const [name, left] of [
    ['Failures', [2, 5, 9, 12]],
    ['Non-zero exits', [2, 6]],
  ]) {
    await viewer.button(name).click()
    assert.deepEqual(await viewer.numbers(), left, name)
    await viewer.button(name).click()
  }
  await viewer.page.getByRole('combobox', { name: 'Tool' }).selectOption('bash')
  assert.deepEqual(await viewer.numbers(), [2, 6, 9, 11])
  await viewer.page.getByLabel('Slower than').pressSequentially('900.5')
  assert.deepEqual(await viewer.numbers(), [9, 11])
  await viewer.press('Escape')
  await viewer.press('Escape')
  assert.deepEqual(await viewer.numbers(), ALL, 'Escape leaves the field, then clears the filters')
})

pageTest('each figure of the account leads to its rows', async ({ viewer, server }) => {
  await viewer.visitLog(server, story(), '#panel=time')
  const link = name => viewer.panel.getByRole('button', { name, exact: true })
  const reads = viewer.panel.getByRole('row').filter({ hasText: 'read' }).getByRole('button')
  const figures = [
    [link('Tools'), [2, 3, 4, 5, 6, 9, 10, 11, 12, 13]],
    [link('Program'), [2, 9]],
    [reads.nth(0), [2, 3, 5, 9, 10]],
    [reads.nth(2), [2, 5]],
    [viewer.panel.locator('.sl-repeats button'), [2, 3, 9, 10]],
  ]
  for (const [figure, rows] of figures) {
    await figure.click()
    assert.deepEqual(await viewer.numbers(), rows, String(figure))
  }
  for (const [name, requests] of [
    ['Model', 4],
    ['Output', 2],
  ]) {
    if (name === 'Output') await viewer.button('Tokens').click()
    await link(name).click()
    await viewer.painted()
    assert.equal(await viewer.list.locator('.sl-bar.sl-paint-model').count(), requests, name)
  }
  await viewer.button('Time').click()
  await reads.nth(3).click()
  assert.deepEqual(await viewer.numbers(viewer.selected), [3], 'the slowest is shown though a filter hid it')
})

pageTest('the account keeps the focus when its scope is changed by keyboard', async ({ viewer, server }) => {
  await viewer.visitLog(server, story())
  await viewer.press('e', 't', 'i')
  await viewer.tabTo(viewer.button('Turn 1'))
  await viewer.press('Enter')
  assert.equal(await viewer.panel.locator('.sl-exact').textContent(), '1550 ms')
  assert.deepEqual(await viewer.panel.locator('button:focus').allTextContents(), ['Turn 1'])
})

pageTest('the table of tools sorts by a column, either way', async ({ viewer, server }) => {
  await viewer.visitLog(server, story(), '#panel=time')
  const tools = async () =>
    (await viewer.panel.locator('.sl-table td:first-child button').allTextContents()).filter(
      name => name !== 'run_code',
    )
  assert.deepEqual(await tools(), ['bash', 'grep', 'read', 'write'])
  await viewer.button('Median').click()
  await viewer.button('Median').click()
  assert.deepEqual(await tools(), ['write', 'read', 'grep', 'bash'])
  assert.equal(await viewer.panel.locator('[aria-sort=ascending]').textContent(), 'Median')
  await viewer.button('Calls').click()
  assert.equal((await tools())[0], 'read')
})

pageTest(
  'the clock zooms by wheel and key, pans by drag and key, and takes a range from the overview',
  async ({ viewer, server }) => {
    await viewer.visitLog(server, story(), '#tab=waterfall&scale=clock')
    const { mouse, keyboard } = viewer.page
    const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 2.5, `${actual} is not near ${expected}`)
    const drag = async (from, to, y) => {
      await mouse.move(from, y)
      await mouse.down()
      await mouse.move(to, y, { steps: 3 })
      await mouse.up()
    }
    const whole = await viewer.bar('lint')
    await mouse.move(whole.x, whole.y)
    await keyboard.down('Control')
    await mouse.wheel(0, -150)
    await keyboard.up('Control')
    await viewer.page.waitForURL(/zoom=/)
    const zoomed = await viewer.bar('lint')
    near(zoomed.width, whole.width * 2)
    near(zoomed.x, whole.x)
    await drag(whole.x + 100, whole.x + 60, whole.y)
    await drag(whole.x + 60, whole.x + 100, whole.y)
    near((await viewer.bar('lint')).x, whole.x)
    await drag(whole.x + 100, whole.x + 85, whole.y)
    near((await viewer.bar('lint')).x, whole.x - 15)
    assert.equal(await viewer.selected.count(), 0, 'a drag selects nothing')
    await viewer.press('a')
    assert.ok((await viewer.bar('lint')).x > whole.x)
    await viewer.press('-')
    assert.deepEqual(await viewer.bar('lint'), whole)
    const overview = await viewer.page.getByRole('img', { name: 'Overview' }).boundingBox()
    await drag(whole.x, whole.x + whole.width, overview.y + 10)
    assert.ok((await viewer.bar('lint')).width > overview.width * 0.9)
    await viewer.button('Show all').click()
    assert.deepEqual(await viewer.bar('lint'), whole)
  },
)

pageTest(
  'replay pauses, seeks and changes speed, and follows the tail until scrolled away',
  async ({ viewer, server }) => {
    await viewer.visitLog(server, busyTurns(new LogWriter(), 1, 8).take())
    const slider = viewer.page.getByRole('slider')
    await viewer.button('Replay').click()
    await viewer.tabTo(viewer.button('Pause'))
    await viewer.press('Enter')
    assert.ok(await viewer.button('Play').evaluate(button => button.matches(':focus')), 'the button keeps the focus')
    const paused = await slider.inputValue()
    await viewer.page.waitForTimeout(400)
    assert.equal(await slider.inputValue(), paused)
    const length = Number(await slider.getAttribute('max'))
    await slider.fill(String(Math.floor(length / 2)))
    assert.ok(await viewer.isInView(viewer.row('file 4.19')))
    await viewer.scrollTo(0.3)
    const top = await viewer.topRow()
    await viewer.page.getByRole('combobox', { name: 'Speed' }).selectOption('16×')
    await viewer.button('Play').click()
    await viewer.page.getByText(`${length} / ${length}`).waitFor()
    assert.deepEqual(await viewer.topRow(), top)
    await viewer.press('<')
    assert.equal(await viewer.page.locator('option:checked').textContent(), '4×')
    await slider.fill('20')
    await viewer.page.locator('[data-count=turns][data-value="1"]').waitFor()
    await viewer.button('Stop').click()
    assert.equal((await viewer.counts()).subCalls, 160)
  },
)

pageTest(
  'the language follows the browser, then the switch, which is remembered',
  async ({ viewer, server }) => {
    await viewer.visitLog(server, story(), '#panel=time')
    const words = async () => [
      await viewer.page.getAttribute('html', 'lang'),
      await viewer.page.getByRole('tab').first().textContent(),
      await viewer.panel.locator('.sl-name').textContent(),
    ]
    assert.deepEqual(await words(), ['zh-Hans', '轨迹', '总耗时'])
    await viewer.button('English').click()
    assert.deepEqual(await words(), ['en', 'Trajectory', 'Wall time'])
    await viewer.page.reload()
    await viewer.loaded()
    assert.deepEqual(await words(), ['en', 'Trajectory', 'Wall time'])
    await viewer.press('L')
    assert.deepEqual(await words(), ['zh-Hans', '轨迹', '总耗时'])
  },
  { tab: { locale: 'zh-CN' } },
)

pageTest('the theme follows the system, then the switch', async ({ viewer, server }) => {
  await viewer.visitLog(server, story())
  const isDark = () =>
    viewer.page.locator('.sublane').evaluate(root => parseInt(getComputedStyle(root).backgroundColor.slice(4)) < 128)
  assert.equal(await isDark(), false)
  await viewer.page.emulateMedia({ colorScheme: 'dark' })
  assert.equal(await isDark(), true)
  await viewer.button('Switch between light and dark').click()
  assert.equal(await isDark(), false)
  await viewer.press('T')
  assert.equal(await isDark(), true)
})

pageTest('? lists the keys of the view and of the page', async ({ viewer, server }) => {
  await viewer.visitLog(server, story())
  await viewer.press('?')
  assert.match(await viewer.panel.textContent(), /Next and previous failure.*Start or stop replay/)
  await viewer.press('Escape')
  assert.equal(await viewer.panel.count(), 0)
})

pageTest('a long value shows its start and offers the rest', async ({ viewer, server }) => {
  const result = `${'word '.repeat(3000)}finis`
  await viewer.visitLog(server, programTurn(new LogWriter(), 'Read', call => call('read', 'book', 5, result)).take())
  await viewer.cell(3).click()
  const value = viewer.panel.locator('[data-section=result] .sl-value')
  assert.doesNotMatch(await value.textContent(), /finis/)
  await viewer.tabTo(viewer.button('Show more'))
  await viewer.press('Enter')
  assert.equal(await value.textContent(), result)
  assert.equal(await viewer.page.locator('.sl-panel :focus').count(), 1, 'the focus stays in the panel')
})
