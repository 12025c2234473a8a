// One run of each measure, on one log.

import { readFileSync, statSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import type { CDPSession, Page } from 'playwright-core'
import { scriptBytes, wasmBytes } from '../e2e/support/memory.js'
import type { Viewer } from '../e2e/support/viewer.js'
import type { Plan } from './generate.js'
import { checkWholeLogRead, timeLoad } from './loading.js'
import { logFile, type Packing } from './logs.js'
import { openPanel, type Panel, PANELS, waitForPanelContent } from './panels.js'
import { BYTES_PER_MEGABYTE, type Recorder } from './samples.js'
import { type ServedBuild, waitForIdleBrowser } from './served-build.js'
import { longestTasks } from './tasks.js'

export type Measure = (build: ServedBuild, plan: Plan, record: Recorder) => Promise<void>

export const ACTIONS = ['fold', 'switch tab', 'select'] as const
/** The Trajectory tab, and the Waterfall tab at each of its scales. */
export const VIEWS = ['Trajectory', 'Dispatch', 'Clock'] as const

type View = (typeof VIEWS)[number]

const WARM_UPS = 3
const CLICK_PAIRS = 12
const APPENDS_PER_VIEW = WARM_UPS + 24
const MEMORY_POLL_MS = 5
/** How the line of a sub-call's start or settle begins. */
const SUB_CALL_EVENT = '{"type":"tool/code-dispatch'

async function show(viewer: Viewer, part: View | Panel): Promise<void> {
  if (part === 'Trajectory') {
    await viewer.showTab('Trajectory')
    await viewer.painted()
  } else if (part === 'Dispatch' || part === 'Clock') {
    await viewer.showTab('Waterfall')
    await viewer.button(part).click()
    await viewer.painted()
  } else {
    await openPanel(viewer, part)
  }
}

export async function baseline(build: ServedBuild, plan: Plan, record: Recorder): Promise<void> {
  await build.inTab(async ({ page }) => {
    await page.goto('/baseline.html')
    await page.setInputFiles('input', await logFile(plan))
    await waitForIdleBrowser(page)
    const time = await page.evaluate(() => probe.timeBaseline())
    record('baseline', 'ms', time)
  })
}

export function loading(packing: Packing): Measure {
  return async (build, plan, record) => {
    await build.inSampleTab(async viewer => {
      const { firstRows, ready } = await timeLoad(viewer, await logFile(plan, packing))
      await checkWholeLogRead(viewer, plan.subCalls)
      record(`first rows, ${packing}`, 'ms', firstRows)
      record(`both views ready, ${packing}`, 'ms', ready)
    })
  }
}

export async function actions(build: ServedBuild, plan: Plan, record: Recorder): Promise<void> {
  await build.inSampleTab(async viewer => {
    await timeLoad(viewer, await logFile(plan))
    await viewer.showTab('Trajectory')
    for (const action of ACTIONS) {
      const request = { action, count: WARM_UPS + CLICK_PAIRS }
      const times = await viewer.page.evaluate(({ action, count }) => probe.timeAction(action, count), request)
      record(action, 'ms', ...times.slice(WARM_UPS))
    }
  })
}

/** The offset at which the log's last `count` sub-call events begin. */
function startOfLastSubCallEvents(log: Buffer, count: number): number {
  let offset = log.length
  for (let found = 0; found < count && offset > 0; found++) {
    offset = log.lastIndexOf(SUB_CALL_EVENT, offset - 1)
  }
  if (offset <= 0) throw new Error('The log is too small to append to.')
  return offset
}

/** Takes lines from the front of `pendingLines`, and appends them. Only a sub-call's events count. */
async function timeAppends(page: Page, pendingLines: string[]): Promise<number[]> {
  const times: number[] = []
  while (times.length < APPENDS_PER_VIEW) {
    const line = pendingLines.shift() ?? ''
    const time = await page.evaluate(line => probe.timeAppend(line), line)
    if (line.startsWith(SUB_CALL_EVENT)) times.push(time)
  }
  return times
}

/** Follows a log that is cut short of its last sub-calls, whose parent is thus still running, and adds the rest. */
export async function append(build: ServedBuild, plan: Plan, record: Recorder): Promise<void> {
  const log = readFileSync(await logFile(plan))
  const viewsAndPanels = [...VIEWS, ...PANELS]
  const cutOffset = startOfLastSubCallEvents(log, APPENDS_PER_VIEW * viewsAndPanels.length)
  const pendingLines = log.subarray(cutOffset).toString().split('\n')
  const parts = build.isBuildUnderTest ? viewsAndPanels : VIEWS
  build.server.files.set('/growing.jsonl', log.subarray(0, cutOffset))
  await build.inTab(async viewer => {
    await viewer.visit('?src=/growing.jsonl&follow=1')
    await viewer.loaded()
    for (const part of parts) {
      await show(viewer, part)
      await viewer.scrollTo(1)
      const times = await timeAppends(viewer.page, pendingLines)
      record(`append, ${part}`, 'ms', ...times.slice(WARM_UPS))
    }
    if (build.isBuildUnderTest) await checkWholeLogRead(viewer, plan.subCalls)
  })
}

export async function tasks(build: ServedBuild, plan: Plan, record: Recorder): Promise<void> {
  await build.inSampleTab(async viewer => {
    for (const { phase, milliseconds } of await longestTasks(build, viewer, plan)) {
      record(`longest task, ${phase}`, 'ms', milliseconds)
    }
  })
}

/** Keeps the value of an expression that allocates 64 MiB or more, and says whether the JavaScript figure grew by 32 MiB. */
async function countsAsScriptMemory(page: Page, session: CDPSession, expression: string): Promise<boolean> {
  const before = await scriptBytes(session)
  await page.evaluate(`void (window.kept ??= []).push(${expression})`)
  const after = await scriptBytes(session)
  return after - before > 2 ** 25
}

/** The two kinds of memory are added, so the JavaScript figure must hold buffers and must not hold WebAssembly's. */
export async function checkMemoryFigures(build: ServedBuild): Promise<void> {
  const buffer = 'new ArrayBuffer(2 ** 26)'
  const grownWasmMemory = `(() => {
    const memory = new WebAssembly.Memory({ initial: 1024 })
    memory.grow(512)
    return [memory, memory.buffer]
  })()`
  await build.inTab(async ({ page }) => {
    const session = await page.context().newCDPSession(page)
    const countsBuffers = await countsAsScriptMemory(page, session, buffer)
    if (!countsBuffers) throw new Error('This browser leaves buffers out of its heap figures.')
    const countsWasm = await countsAsScriptMemory(page, session, grownWasmMemory)
    if (countsWasm) throw new Error('This browser counts WebAssembly memory in its heap figures.')
  })
}

/** Samples JavaScript's memory until `work` has ended, and once more after. */
async function peakScriptBytes(session: CDPSession, work: Promise<unknown>): Promise<number> {
  const end = work.then(() => true)
  let peak = 0
  let hasEnded = false
  while (!hasEnded) {
    hasEnded = await Promise.race([end, setTimeout(MEMORY_POLL_MS, false)])
    peak = Math.max(peak, await scriptBytes(session))
  }
  return peak
}

export function memory(packing: Packing): Measure {
  return async (build, plan, record) => {
    const recordBytes = (name: string, bytes: number) => record(name, 'MB', bytes / BYTES_PER_MEGABYTE)
    await build.inSampleTab(async viewer => {
      const session = await viewer.page.context().newCDPSession(viewer.page)
      const file = await logFile(plan, packing)
      const script = await peakScriptBytes(session, timeLoad(viewer, file))
      await checkWholeLogRead(viewer, plan.subCalls)
      const wasm = await wasmBytes(viewer.page)
      const plainFile = await logFile(plan)
      recordBytes('plain size', statSync(plainFile).size)
      recordBytes(`WebAssembly memory, ${packing}`, wasm)
      recordBytes(`JavaScript memory, ${packing}`, script)
      recordBytes(`peak memory, ${packing}`, wasm + script)
    })
  }
}

/** The most elements in any view, with the Time panel open. */
export async function elements(build: ServedBuild, plan: Plan, record: Recorder): Promise<void> {
  await build.inSampleTab(async viewer => {
    await timeLoad(viewer, await logFile(plan))
    await viewer.button('Time').click()
    await waitForPanelContent(viewer, 'Time')
    let most = 0
    for (const view of VIEWS) {
      await show(viewer, view)
      for (const share of [0.5, 1]) {
        await viewer.scrollTo(share)
        most = Math.max(most, await viewer.elementCount())
      }
    }
    record('elements', 'elements', most)
  })
}
