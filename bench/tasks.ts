// Takes the page through each phase of use, to find the longest task of its main thread in each.

import type { Viewer } from '../e2e/support/viewer.js'
import type { Plan } from './generate.js'
import { timeLoad } from './loading.js'
import { LogWriter } from './log-writer.js'
import { logFile } from './logs.js'
import { openPanel, PANELS } from './panels.js'
import type { ServedBuild } from './served-build.js'
import { type LongestTask, PhaseTrace } from './trace.js'

export const PHASES = [
  'loading',
  'loading zstd',
  'scrolling',
  'zooming',
  'searching',
  'opening a panel',
  'using the Profile',
  'exporting',
  'searching a 50 MB payload',
] as const

type Phase = (typeof PHASES)[number]

const EXPORT_BUTTONS = ['Chrome trace events', 'Waterfall as SVG', 'Snapshot as JSON', 'Report as HTML']
const WHEEL_TURNS = 6
const WHEEL_PIXELS = 400
const ZOOM_AND_PAN_KEYS = '++++++dda----0'
/** A count of matches that is above zero, and has no `+` to say that the search goes on. */
const FINAL_MATCH_COUNT = /^[^+]*[1-9][^+]*$/
const UNIQUE_WORD = 'zeppelin'

async function exportAll(viewer: Viewer): Promise<void> {
  await viewer.button('Export').click()
  for (const name of EXPORT_BUTTONS) {
    await Promise.all([viewer.page.waitForEvent('download'), viewer.button(name).click()])
  }
}

/** One call, whose result has a word near its end that is nowhere else. */
function hugePayloadLog(): string {
  const call = { id: 'call', name: 'bash', arguments: { command: 'cat build.log' } }
  const result = `${'Compiling "name" in src/lib.rs\n'.repeat(1_500_000)}a ${UNIQUE_WORD}`
  const log = new LogWriter().startTurn('Build')
  log.startStep().reply('', [call])
  log.wait(5).result(call, result)
  return log.endStep().endTurn().take()
}

async function searchPayload(viewer: Viewer): Promise<void> {
  await viewer.search.pressSequentially(UNIQUE_WORD)
  await viewer.page.locator('.sl-match-count', { hasText: /^1 match$/ }).waitFor()
  await viewer.search.press('Enter')
  await viewer.panel.locator('mark').first().waitFor()
}

async function scroll(viewer: Viewer): Promise<void> {
  await viewer.list.hover()
  for (const share of [0.2, 0.9, 0.5, 1, 0]) {
    await viewer.scrollTo(share)
  }
  for (let turn = 0; turn < WHEEL_TURNS; turn++) {
    await viewer.page.mouse.wheel(0, WHEEL_PIXELS)
    await viewer.painted()
  }
}

/** Turning the clock scale on counts as zooming. */
async function zoom(viewer: Viewer): Promise<void> {
  await viewer.button('Clock').click()
  await viewer.list.focus()
  for (const key of ZOOM_AND_PAN_KEYS) {
    await viewer.press(key)
  }
}

/** Opens the tab, and zooms in and out in each measure that the log has. */
async function useProfile(viewer: Viewer): Promise<void> {
  await viewer.showTab('Profile')
  for (const measure of ['Time', 'Tokens']) {
    await viewer.page.getByRole('group', { name: 'Measure' }).getByRole('button', { name: measure }).click()
    await viewer.page.locator('.sl-frame-name').first().click()
    await viewer.painted()
    await viewer.press('Backspace')
  }
  await viewer.showTab('Trajectory')
}

/** Searches for the last sub-call, so that all of the log is searched, and then for a word that is nearly everywhere. */
async function search(viewer: Viewer, plan: Plan): Promise<void> {
  for (const query of [`file-${plan.subCalls}.ts`, 'const']) {
    await viewer.search.clear()
    await viewer.search.pressSequentially(query)
    await viewer.page.locator('.sl-match-count', { hasText: FINAL_MATCH_COUNT }).waitFor()
    await viewer.search.press('Enter')
    await viewer.painted()
  }
}

export async function longestTasks(build: ServedBuild, viewer: Viewer, plan: Plan): Promise<LongestTask[]> {
  const plainFile = await logFile(plan)
  const packedFile = await logFile(plan, 'zstd')
  const trace = new PhaseTrace<Phase>(build.browser, viewer.page)
  await trace.start()
  await trace.during('loading zstd', () => timeLoad(viewer, packedFile))
  await viewer.visitSample()
  await trace.during('loading', () => timeLoad(viewer, plainFile))
  for (const tab of ['Trajectory', 'Waterfall'] as const) {
    await viewer.showTab(tab)
    await trace.during('scrolling', () => scroll(viewer))
  }
  await trace.during('zooming', () => zoom(viewer))
  await trace.during('scrolling', () => scroll(viewer))
  await viewer.showTab('Trajectory')
  await trace.during('searching', () => search(viewer, plan))
  if (build.isBuildUnderTest) {
    await viewer.search.clear()
    for (const panel of PANELS) {
      await trace.during('opening a panel', () => openPanel(viewer, panel))
    }
    await trace.during('using the Profile', () => useProfile(viewer))
    await trace.during('exporting', () => exportAll(viewer))
    await viewer.visitLog(build.server, hugePayloadLog())
    await trace.during('searching a 50 MB payload', () => searchPayload(viewer))
  }
  return trace.stop()
}
