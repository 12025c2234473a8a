// The longest task of the page's main thread in each phase of use, from Chromium's own trace.

import type { Viewer } from '../e2e/support/viewer.js'
import type { Plan } from './generate.js'
import { LogWriter } from './log-writer.js'
import { logFile } from './logs.js'
import { load, type Rig } from './rig.js'

export const PHASES = [
  'loading',
  'loading zstd',
  'scrolling',
  'zooming',
  'searching',
  'opening a panel',
  'exporting',
  'searching a 50 MB payload',
] as const
export const PANELS = ['Time', 'Tokens', 'Changes', 'Inspector'] as const

const PANEL_KEYS = { Time: 't', Tokens: 'u', Changes: 'm', Inspector: 'Enter' }
const PANEL_SIGNS = { Time: '.sl-table', Tokens: '.sl-chart', Changes: '.sl-subject', Inspector: '.sl-facts' }
const EXPORTS = ['Chrome trace events', 'Waterfall as SVG', 'Snapshot as JSON', 'Report as HTML']

type Panel = (typeof PANELS)[number]

/** A panel opens before its figures are worked out. */
export const panelFilled = (viewer: Viewer, panel: Panel): Promise<void> =>
  viewer.panel.locator(PANEL_SIGNS[panel]).first().waitFor()

export async function openPanel(viewer: Viewer, panel: Panel): Promise<void> {
  await viewer.list.focus()
  await viewer.press(...(panel === 'Inspector' ? ['End'] : []), PANEL_KEYS[panel])
  await panelFilled(viewer, panel)
}

async function exportAll(viewer: Viewer): Promise<void> {
  await viewer.button('Export').click()
  for (const name of EXPORTS) await Promise.all([viewer.page.waitForEvent('download'), viewer.button(name).click()])
}

/** One call, whose result has a word near its end that is nowhere else. */
function hugePayload(): string {
  const call = { id: 'call', name: 'bash', arguments: { command: 'cat build.log' } }
  const result = `${'Compiling "name" in src/lib.rs\n'.repeat(1_500_000)}a zeppelin`
  return new LogWriter()
    .startTurn('Build')
    .startStep()
    .reply('', [call])
    .wait(5)
    .result(call, result)
    .endStep()
    .endTurn()
    .take()
}

async function searchPayload(viewer: Viewer): Promise<void> {
  await viewer.search.pressSequentially('zeppelin')
  await viewer.page.locator('.sl-match-count', { hasText: /^1 match$/ }).waitFor()
  await viewer.search.press('Enter')
  await viewer.panel.locator('mark').first().waitFor()
}

/** Times are in microseconds. */
interface TraceEvent {
  name: string
  pid: number
  tid: number
  ts: number
  dur?: number
}

async function scroll(viewer: Viewer): Promise<void> {
  await viewer.list.hover()
  for (const share of [0.2, 0.9, 0.5, 1, 0]) await viewer.scrollTo(share)
  for (let turn = 0; turn < 6; turn++) {
    await viewer.page.mouse.wheel(0, 400)
    await viewer.painted()
  }
}

/** Turning the clock scale on is part of it. */
async function zoom(viewer: Viewer): Promise<void> {
  await viewer.button('Clock').click()
  await viewer.list.focus()
  for (const key of '++++++dda----0') {
    await viewer.page.keyboard.press(key)
    await viewer.painted()
  }
}

/** For the last sub-call, so that all of the log is searched, and then for a word that is nearly everywhere. */
async function search(viewer: Viewer, plan: Plan): Promise<void> {
  const box = viewer.page.getByRole('searchbox')
  for (const query of [`file-${plan.subCalls}.ts`, 'const']) {
    await box.clear()
    await box.pressSequentially(query)
    await viewer.page
      .locator('.sl-match-count')
      .filter({ hasText: /^[^+]*[1-9][^+]*$/ })
      .waitFor()
    await box.press('Enter')
    await viewer.painted()
  }
}

/** In milliseconds. */
export async function longestTasks(
  { browser, server, isOwn }: Rig,
  viewer: Viewer,
  plan: Plan,
): Promise<[string, number][]> {
  const { page } = viewer
  const plain = await logFile(plan)
  const packed = await logFile(plan, 'zstd')
  const done = new Set<string>()
  const during = async (phase: (typeof PHASES)[number], act: () => Promise<unknown>) => {
    done.add(phase)
    await page.evaluate(name => void performance.mark(name), `begin ${phase}`)
    await act()
    await page.evaluate(name => void performance.mark(name), `end ${phase}`)
  }
  await browser.startTracing(page, { categories: ['-*', 'disabled-by-default-devtools.timeline', 'blink.user_timing'] })
  await during('loading zstd', () => load(viewer, packed))
  await viewer.visitSample()
  await during('loading', () => load(viewer, plain))
  for (const tab of ['Trajectory', 'Waterfall'] as const) {
    await viewer.showTab(tab)
    await during('scrolling', () => scroll(viewer))
  }
  await during('zooming', () => zoom(viewer))
  await during('scrolling', () => scroll(viewer))
  await viewer.showTab('Trajectory')
  await during('searching', () => search(viewer, plan))
  if (isOwn) {
    await viewer.search.clear()
    for (const panel of PANELS) await during('opening a panel', () => openPanel(viewer, panel))
    await during('exporting', () => exportAll(viewer))
    await viewer.visitLog(server, hugePayload())
    await during('searching a 50 MB payload', () => searchPayload(viewer))
  }
  const events: TraceEvent[] = JSON.parse((await browser.stopTracing()).toString()).traceEvents
  return [...done].map(phase => [phase, longestIn(events, phase) / 1000])
}

function longestIn(events: TraceEvent[], phase: string): number {
  const marks = (name: string) =>
    events.filter(event => event.name === name).sort((first, second) => first.ts - second.ts)
  const ends = marks(`end ${phase}`)
  const lengths = marks(`begin ${phase}`).flatMap(({ pid, tid, ts }, place) =>
    events
      .filter(
        task =>
          task.name === 'RunTask' &&
          task.pid === pid &&
          task.tid === tid &&
          task.ts >= ts &&
          task.ts <= (ends[place]?.ts ?? NaN),
      )
      .map(task => task.dur ?? 0),
  )
  if (lengths.length === 0) throw new Error(`The trace has no task for "${phase}".`)
  return lengths.reduce((longest, length) => Math.max(longest, length))
}
