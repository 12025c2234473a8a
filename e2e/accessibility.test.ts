import assert from 'node:assert/strict'
import axe from 'axe-core'
import { contrasts } from './support/contrast.js'
import { pageTest } from './support/page-test.js'

/** Keys that lead from each state of the sample to the next. */
const TOUR = {
  'the Trajectory, a search and the inspector': ['/', 'e', 'Escape', 'e'],
  'the Trajectory and the changed files': ['m'],
  'the dispatch scale and the filter bar': ['Escape', '2', 'f'],
  'the clock scale and the Time panel': ['s', 't'],
}

for (const colorScheme of ['light', 'dark']) {
  pageTest(
    `axe finds nothing serious in the ${colorScheme} theme`,
    async ({ viewer }) => {
      await viewer.visitSample()
      await viewer.page.evaluate(axe.source)
      const found = []
      for (const [state, keys] of Object.entries(TOUR)) {
        await viewer.press(...keys)
        const { violations } = await viewer.page.evaluate(() =>
          window.axe.run({ preload: false, resultTypes: ['violations'] }),
        )
        for (const { id, nodes } of violations.filter(({ impact }) => ['serious', 'critical'].includes(impact))) {
          found.push(...nodes.map(node => `${state}: ${id}: ${node.html.slice(0, 120)}: ${node.failureSummary}`))
        }
      }
      assert.deepEqual(found, [])
      assert.match(viewer.page.url(), /tab=waterfall&scale=clock&row=.*q=e&panel=time/)
      assert.ok(await viewer.button('Non-zero exits').isVisible())
    },
    { tab: { colorScheme } },
  )
}

for (const tab of [
  { colorScheme: 'light' },
  { colorScheme: 'dark' },
  { colorScheme: 'dark', forcedColors: 'active' },
]) {
  const name = tab.forcedColors ? 'forced colours' : `the ${tab.colorScheme} theme`
  pageTest(
    `dark-contrast: text keeps 4.5 and bars 3 in ${name}, and timings differ without colour`,
    async ({ viewer }) => {
      await viewer.visitSample()
      for (const [state, keys] of Object.entries(TOUR)) {
        await viewer.press(...keys)
        const text = await contrasts(viewer.page, 'text')
        const bars = await contrasts(viewer.page, 'bars')
        assert.ok(text.length > 50 && (bars.length > 10 || state.includes('Trajectory')), state)
        assert.deepEqual(
          [...text.filter(({ ratio }) => ratio < 4.5), ...bars.filter(({ ratio }) => ratio < 3)],
          [],
          state,
        )
      }
      const looks = []
      for (const timing of ['measured', 'running', 'unknown']) {
        const bar = viewer.list.locator(`.sl-bar[data-timing=${timing}]:not([data-at-most])`).first()
        const { fill, opacity, strokeDasharray } = await bar.evaluate(bar => ({ ...getComputedStyle(bar) }))
        looks.push([fill === 'none' ? 'hollow' : opacity < 1 ? 'faint' : 'solid', strokeDasharray !== 'none'])
      }
      assert.deepEqual(looks, [
        ['solid', false],
        ['faint', false],
        ['hollow', true],
      ])
    },
    { tab: { ...tab, viewport: { width: 1280, height: 1800 } } },
  )
}
