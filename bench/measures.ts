// One run of each measure, on one log.

import { readFileSync, statSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { scriptBytes, wasmBytes } from '../e2e/support/memory.js'
import type { Viewer } from '../e2e/support/viewer.js'
import type { Plan } from './generate.js'
import { logFile, type Packing } from './logs.js'
import { checkRead, load, quiet, type Rig } from './rig.js'
import type { Recorder } from './samples.js'
import { longestTasks, openPanel, panelFilled, PANELS } from './tasks.js'

export type Measure = (rig: Rig, plan: Plan, record: Recorder) => Promise<void>

export const ACTIONS = ['fold', 'switch tab', 'select'] as const
export const VIEWS = ['Trajectory', 'Dispatch', 'Clock'] as const

const WARM_UPS = 3
const CLICK_PAIRS = 12
const EVENTS_PER_VIEW = 24
const MEGABYTE = 1e6

async function show(viewer: Viewer, view: (typeof VIEWS)[number]): Promise<void> {
  await viewer.showTab(view === 'Trajectory' ? view : 'Waterfall')
  if (view !== 'Trajectory') await viewer.button(view).click()
  await viewer.painted()
}

export const baseline: Measure = (rig, plan, record) =>
  rig.inTab(async ({ page }) => {
    await page.goto('/baseline.html')
    await page.setInputFiles('input', await logFile(plan))
    await quiet(page)
    record('baseline', 'ms', await page.evaluate(() => probe.timeBaseline()))
  })

export const loading =
  (packing: Packing): Measure =>
  (rig, plan, record) =>
    rig.onPage(async viewer => {
      const { firstRows, ready } = await load(viewer, await logFile(plan, packing))
      await checkRead(viewer, plan.subCalls)
      record(`first rows, ${packing}`, 'ms', firstRows)
      record(`both views ready, ${packing}`, 'ms', ready)
    })

export const actions: Measure = (rig, plan, record) =>
  rig.onPage(async viewer => {
    await load(viewer, await logFile(plan))
    await viewer.showTab('Trajectory')
    for (const action of ACTIONS) {
      const count = WARM_UPS + CLICK_PAIRS
      const times = await viewer.page.evaluate(({ action, count }) => probe.timeAction(action, count), {
        action,
        count,
      })
      record(action, 'ms', ...times.slice(WARM_UPS))
    }
  })

/** Follows a log that is cut short of its last sub-calls, whose parent is thus still running, and adds the rest. */
export const append: Measure = async (rig, plan, record) => {
  const SUB_CALL_EVENT = '{"type":"tool/code-dispatch'
  const log = readFileSync(await logFile(plan))
  const perView = WARM_UPS + EVENTS_PER_VIEW
  const views = [...VIEWS, ...(rig.isOwn ? PANELS : [])]
  let cut = log.length
  for (let left = perView * (VIEWS.length + PANELS.length); left > 0 && cut > 0; left--)
    cut = log.lastIndexOf(SUB_CALL_EVENT, cut - 1)
  if (cut <= 0) throw new Error('The log is too small to append to.')
  const lines = log.subarray(cut).toString().split('\n')
  rig.server.files.set('/growing.jsonl', log.subarray(0, cut))
  await rig.inTab(async viewer => {
    await viewer.visit('?src=/growing.jsonl&follow=1')
    await viewer.loaded()
    for (const view of views) {
      await (view === 'Trajectory' || view === 'Dispatch' || view === 'Clock'
        ? show(viewer, view)
        : openPanel(viewer, view))
      await viewer.scrollTo(1)
      const times = []
      while (times.length < perView) {
        const line = lines.shift() ?? ''
        const time = await viewer.page.evaluate(line => probe.timeAppend(line), line)
        if (line.startsWith(SUB_CALL_EVENT)) times.push(time)
      }
      record(`append, ${view}`, 'ms', ...times.slice(WARM_UPS))
    }
    if (rig.isOwn) await checkRead(viewer, plan.subCalls)
  })
}

export const tasks: Measure = (rig, plan, record) =>
  rig.onPage(async viewer => {
    for (const [phase, time] of await longestTasks(rig, viewer, plan)) record(`longest task, ${phase}`, 'ms', time)
  })

/** The two kinds of memory are added, so the JavaScript figure must hold buffers and must not hold WebAssembly's. */
export const checkMemoryFigures = (rig: Rig): Promise<void> =>
  rig.inTab(async ({ page }) => {
    const session = await page.context().newCDPSession(page)
    const isCounted = async (expression: string) => {
      const before = await scriptBytes(session)
      await page.evaluate(`void (window.kept ??= []).push(${expression})`)
      return (await scriptBytes(session)) - before > 2 ** 25
    }
    const grownMemory =
      '(memory => (memory.grow(512), [memory, memory.buffer]))(new WebAssembly.Memory({ initial: 1024 }))'
    if (!(await isCounted('new ArrayBuffer(2 ** 26)')))
      throw new Error('This browser leaves buffers out of its heap figures.')
    if (await isCounted(grownMemory)) throw new Error('This browser counts WebAssembly memory in its heap figures.')
  })

export const memory =
  (packing: Packing): Measure =>
  (rig, plan, record) =>
    rig.onPage(async viewer => {
      const session = await viewer.page.context().newCDPSession(viewer.page)
      const loaded = load(viewer, await logFile(plan, packing)).then(() => true)
      let script = 0
      for (let isDone = false; !isDone;) {
        isDone = await Promise.race([loaded, setTimeout(5, false)])
        script = Math.max(script, await scriptBytes(session))
      }
      await checkRead(viewer, plan.subCalls)
      const wasm = await wasmBytes(viewer.page)
      record('plain size', 'MB', statSync(await logFile(plan)).size / MEGABYTE)
      record(`WebAssembly memory, ${packing}`, 'MB', wasm / MEGABYTE)
      record(`JavaScript memory, ${packing}`, 'MB', script / MEGABYTE)
      record(`peak memory, ${packing}`, 'MB', (wasm + script) / MEGABYTE)
    })

/** The most in any view, with the Time panel open. */
export const elements: Measure = (rig, plan, record) =>
  rig.onPage(async viewer => {
    await load(viewer, await logFile(plan))
    await viewer.button('Time').click()
    await panelFilled(viewer, 'Time')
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
