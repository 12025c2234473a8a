// The plugin's tarball in a real dsh, seen in Chromium. The tests are steps of one visit, in order.

import assert from 'node:assert/strict'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { after, before, test } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { launch, openTab } from '../../../../e2e/support/browser.js'
import { Dsh } from './dsh.js'
import { FAMILY_PROMPT, NAPS, PROGRAM_PROMPT, startModel } from './model.js'

const { version } = JSON.parse(readFileSync('integrations/dsh/package.json', 'utf8'))
let model, dsh, browser, workspace, page, problems, view, sessionId, durations

const history = async () =>
  (await dsh.call('session.history', { sessionId, maxMessages: 1000 })).events.map(entry => entry.event)
const hostTab = name => page.getByRole('banner').getByRole('tab', { name })
const naps = (state = '') =>
  view.locator(`[data-kind][data-index]${state}`).filter({ has: page.locator('.sl-name', { hasText: /^nap$/ }) })

async function until(read, expected) {
  const deadline = Date.now() + 20_000
  for (;;) {
    try {
      return assert.deepEqual(await read(), expected)
    } catch (error) {
      if (Date.now() > deadline) throw error
      await setTimeout(25)
    }
  }
}

async function prompt(text) {
  const turns = async () => (await history()).filter(event => event.type === 'turn/end').length
  const earlier = await turns()
  await dsh.call('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] })
  await until(turns, earlier + 1)
}

const openSession = title => page.getByRole('tree', { name: 'Sessions' }).getByText(title).click()

async function openSublane(title = 'Four naps') {
  await openSession(title)
  await hostTab('Sublane').click()
  await view.getByRole('tab', { name: 'Trajectory' }).click()
}

async function settledDurations() {
  const settled = naps('[data-timing=measured]:not([data-at-most])')
  await until(() => settled.count(), NAPS.length)
  return settled.evaluateAll(cells =>
    cells.sort((a, b) => a.dataset.index - b.dataset.index).map(cell => Number(cell.dataset.durationMs)),
  )
}

async function inSettings(change) {
  await page.getByRole('button', { name: /^(Settings|设置)$/ }).click()
  await change(page.getByRole('dialog'))
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^(Close|关闭)$/ })
    .click()
}

before(async () => {
  model = await startModel()
  dsh = new Dsh(model.url)
  dsh.plugin('add', resolve(`out/sublane-dsh-${version}.tgz`))
  await dsh.start()
  ;({ workspace } = await dsh.call('workspace.create', { path: dsh.project }))
  ;({ sessionId } = await dsh.call('session.create', { workspaceId: workspace.workspaceId }))
  await prompt('Hello.')
  browser = await launch()
  ;({ page, problems } = await openTab(browser, dsh.url, { viewport: { width: 1440, height: 860 } }))
  view = page.locator('sublane-view')
  await page.goto('/')
  await page.getByRole('button', { name: 'Continue' }).click()
  await openSublane()
  await view.getByText('Noted.').waitFor()
})

after(async () => {
  await browser?.close()
  await dsh?.remove()
  model?.close()
})

test('parallel sub-calls show as running, then with their true durations', async t => {
  const running = page.waitForFunction(count => {
    const cells = document
      .querySelector('sublane-view')
      .shadowRoot.querySelectorAll('[data-kind][data-timing=running] .sl-name')
    return [...cells].filter(name => name.textContent === 'nap').length === count
  }, NAPS.length)
  await Promise.all([running, prompt(PROGRAM_PROMPT)])
  durations = await settledDurations()

  const events = await history()
  const starts = events.filter(event => event.type === 'tool/code-dispatch-start')
  const ends = events.filter(event => event.type === 'tool/code-dispatch')
  const logged = ends.map((end, index) => end.time - starts[index].time)
  const slept = ends.map(end => Number(/slept ([\d.]+) ms/.exec(JSON.stringify(end))[1]))
  t.diagnostic(`asked ${NAPS}; slept ${slept}; shown ${durations.map(Math.round)}; logged ${logged}`)
  for (const [index, duration] of durations.entries()) {
    assert.ok(
      duration >= NAPS[index] - 2 && Math.abs(duration - slept[index]) < 40,
      `a nap of ${slept[index]} ms shows ${duration} ms`,
    )
    if (index)
      assert.ok(duration < logged[index] && duration < durations[0], 'the log holds a quick call behind the slow one')
  }
})

test('the inspector says where the time came from', async () => {
  await view.getByRole('tab', { name: 'Waterfall' }).click()
  await view.locator('[data-subspan]').nth(1).click()
  await view.getByText('Timed by the Sublane plugin').waitFor()
  await page.mouse.move(0, 0)
  await page.screenshot({ path: 'docs/images/dsh.png', animations: 'disabled' })
})

test('the view and the selection outlast a visit to another tab', async () => {
  await hostTab('Chat').click()
  await view.waitFor({ state: 'detached' })
  await hostTab('Sublane').click()
  await view.getByRole('tab', { name: 'Waterfall', selected: true }).waitFor()
  await view.getByText('Timed by the Sublane plugin').waitFor()
})

test('the tab follows the theme and the language of dsh', async () => {
  const colours = () =>
    view
      .locator('.sl-root')
      .first()
      .evaluate(root => {
        const probe = document.body.appendChild(document.createElement('i'))
        probe.style.background = 'var(--dsw-alias-bg-base)'
        const { colorScheme, backgroundColor } = getComputedStyle(root)
        const isHostColour = backgroundColor === getComputedStyle(probe).backgroundColor
        probe.remove()
        return [colorScheme, isHostColour]
      })
  for (const theme of ['Dark', 'Light']) {
    await inSettings(settings => settings.getByRole('button', { name: theme }).click())
    await until(colours, [theme.toLowerCase(), true])
  }
  for (const [from, to, text] of [
    ['English', '中文', '由 Sublane 插件'],
    ['中文', 'English', 'Timed by the Sublane plugin'],
  ]) {
    await inSettings(async settings => {
      await settings.getByRole('button', { name: from }).click()
      await page.getByRole('menuitem', { name: to }).click()
    })
    await view.getByText(text).waitFor()
  }
})

test('the durations are the same after a reload', async () => {
  await page.reload()
  await openSublane()
  assert.deepEqual(await settledDurations(), durations)
})

test('they are the same after a restart, and the log holds nothing of the plugin', async () => {
  const events = await history()
  await page.goto('about:blank')
  await dsh.stop()
  await dsh.start()
  await page.goto('/')
  await openSublane()
  assert.deepEqual(await settledDurations(), durations)
  assert.deepEqual((await history()).slice(0, events.length), events)
  assert.deepEqual(
    events.filter(event => event.type.includes('sublane')),
    [],
  )
})

test('older history comes on demand, with its true durations', async () => {
  await page.goto('about:blank')
  for (let note = 1; note <= 30; note++) await prompt(`Note ${note}.`)
  await page.goto('/')
  await openSublane()
  const turns = async () => Number(await view.locator('[data-count=turns]').getAttribute('data-value'))
  await until(() => view.evaluate(view => view.hasMore), true)
  await until(async () => (await turns()) > 0, true)
  assert.ok((await turns()) < 32)
  await view.getByRole('button', { name: 'Load older' }).click()
  await until(turns, 32)
  await view.getByRole('tree').evaluate(list => list.scrollTo(0, 0))
  await view.getByText('Hello.').waitFor()
  assert.deepEqual(await settledDurations(), durations)
  assert.equal(await view.evaluate(view => view.hasMore), false)
})

test('a grandchild shows while it runs, with its true durations, and each link names the call in the log', async () => {
  ;({ sessionId } = await dsh.call('session.create', { workspaceId: workspace.workspaceId }))
  await prompt('Hello again.')
  await dsh.call('session.rename', { sessionId, title: 'Family' })
  await openSublane('Family')
  await view.getByText('Hello again.').waitFor()
  const ended = prompt(FAMILY_PROMPT)
  try {
    durations = await settledDurations()
  } finally {
    model.release()
    await ended
  }
  assert.ok(durations.slice(1).every(duration => duration < durations[0]))
  await until(() => view.locator('[data-kind][data-timing=running]').count(), 0)

  const linkOf = id => JSON.parse(readFileSync(join(dsh.home, 'sublane/children', `${id}.jsonl`), 'utf8'))
  const callIn = events => events.find(event => event.type === 'tool/call').data.callId
  const { callId, child } = linkOf(sessionId)
  const { events } = await dsh.call('subagent.history', {
    parentSessionId: sessionId,
    childSessionId: child.id,
    mode: 'one-shot',
  })
  assert.deepEqual(
    [callId, linkOf(child.id).callId],
    [callIn(await history()), callIn(events.map(entry => entry.event))],
  )
})

test('after a restart the family shows even without its links, as one from before the plugin would', async () => {
  await page.goto('about:blank')
  await dsh.stop()
  rmSync(join(dsh.home, 'sublane/children'), { recursive: true })
  await dsh.start()
  await page.goto('/')
  await openSublane('Family')
  assert.deepEqual(await settledDurations(), durations)
})

test('so far there was no notice, no error in the browser, and no request elsewhere', async () => {
  assert.deepEqual(problems, [])
  assert.equal(await page.getByRole('alert').count(), 0)
})

test('in another session, with nowhere to keep times, the calls still run and the tab says what is missing', async () => {
  rmSync(join(dsh.home, 'sublane'), { recursive: true })
  writeFileSync(join(dsh.home, 'sublane'), 'in the way')
  ;({ sessionId } = await dsh.call('session.create', { workspaceId: workspace.workspaceId }))
  await prompt(PROGRAM_PROMPT)
  await dsh.call('session.rename', { sessionId, title: 'No disk' })
  await openSublane('No disk')
  await page
    .getByRole('alert')
    .filter({ hasText: /true times are missing.*ENOTDIR/ })
    .waitFor()
  await until(() => naps('[data-timing=measured]:not([data-failed])').count(), 4)
  assert.equal(await naps('[data-at-most]').count(), 3)
  assert.equal(await view.getByText('Hello.').count(), 0)
})

test('once the plugin is removed, dsh shows its sessions without the tab', async () => {
  await page.goto('about:blank')
  await dsh.stop()
  dsh.plugin('remove', 'sublane-dsh')
  await dsh.start()
  await page.goto('/')
  await openSession('No disk')
  await hostTab('Chat').click()
  await page.getByText('All four naps are over.').waitFor()
  assert.equal(await hostTab('Sublane').count(), 0)
})
