// Runs the examples as their instructions say. `make examples` has installed what they need.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { resolve } from 'node:path'
import { after, test } from 'node:test'
import { serve } from '../../e2e/support/server.js'
import { createServer } from '../../examples/react/node_modules/vite/dist/node/index.js'
import { hostTest } from './element-host.js'

const root = resolve('examples/react')
const repository = await serve('.')
const vite = await (
  await createServer({ root, logLevel: 'warn', server: { port: 0, watch: null }, optimizeDeps: { force: true } })
).listen()
const { depsOptimizer } = vite.environments.client
await depsOptimizer.scanProcessing
const dependencies = () => Object.keys({ ...depsOptimizer.metadata.optimized, ...depsOptimizer.metadata.discovered })
const dependenciesAtStart = dependencies()
after(async () => {
  repository.close()
  await vite.close()
})

hostTest(
  'the HTML example shows its log',
  async ({ page, heard }) => {
    await page.goto('/examples/html/index.html')
    await heard('load', 1)
    await page.getByRole('tab', { name: 'Waterfall', selected: true }).waitFor()
    assert.match(await page.getByRole('treeitem').last().textContent(), /bash.*1\.5s/)
  },
  { origin: repository.origin },
)

hostTest(
  'the React example shows a call running and then settled, and its selection follows both ways',
  async ({ page, viewer, heard }) => {
    await page.goto('/')
    await page.locator('sublane-waterfall .sl-view').waitFor({ timeout: 30_000 })
    // One that is found late is bundled apart, and the page can get two copies of React.
    assert.deepEqual(dependencies().sort(), dependenciesAtStart.sort())
    await viewer.button('Send').click()
    await page.locator('[data-index="5"][data-timing=running]').waitFor()
    await page.locator('[data-index="5"][data-timing=measured]').waitFor()
    const selectedNumbers = () => page.locator('[aria-selected=true] .sl-number').allTextContents()
    const chat = page.getByRole('log')

    await viewer.cell(5).click()
    await page.locator('sublane-waterfall [aria-selected=true]').waitFor()
    assert.equal(await chat.getByRole('button', { pressed: true }).textContent(), 'bash')

    await chat.getByRole('button', { name: 'grep' }).click()
    await viewer.painted()
    assert.deepEqual(await selectedNumbers(), ['#4', '#4'])
    assert.deepEqual([await heard('error', 0), (await heard('select', 0)).length], [[], 1])
  },
  { origin: new URL(vite.resolvedUrls.local[0]).origin },
)

test("the React example agrees with the package's types", () => {
  const { status, stdout } = spawnSync(resolve(root, 'node_modules/.bin/tsc'), { cwd: root, encoding: 'utf8' })
  assert.deepEqual([stdout, status], ['', 0])
})
