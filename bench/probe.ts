// Runs inside the page, and times it. Each figure is given only once the page shows what was asked for.

import { interceptPollTimer, timeAppend } from './append-probe.js'
import { laidOut, painted } from './frames.js'

export type Action = 'select' | 'fold' | 'switch tab'

/** Milliseconds from the choice of a file. */
export interface LoadTimes {
  firstRows: number
  /** Until both views have been drawn. */
  ready: number
}

const TIMEOUT_MS = 90_000
/** No person clicks faster. Release b6a536c takes quicker clicks for a held key, and does not write them to the history. */
const BETWEEN_CLICKS_MS = 100

function findElement(selector: string, index = 0): HTMLElement {
  const element = document.querySelectorAll<HTMLElement>(selector)[index]
  if (!element) throw new Error(`The page has no ${selector}.`)
  return element
}

/** Rejects if the page shows an alert first. */
function waitUntil(condition: () => unknown): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`The page never came to ${condition}`)), TIMEOUT_MS)
    const check = () => {
      const alert = document.querySelector('[role=alert]')
      if (!alert && !condition()) return
      observer.disconnect()
      clearTimeout(timer)
      if (alert) {
        reject(new Error(`The page says: ${alert.textContent}`))
      } else {
        resolve()
      }
    }
    const observer = new MutationObserver(check)
    observer.observe(document.body, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ['aria-busy', 'data-subspan'],
    })
    check()
  })
}

const showsFirstRows = () => document.querySelector('[role=tree]')?.textContent?.includes('src/file-1.ts')

/** Resolves to the time at which a file is next chosen. */
function nextFileChoice(): Promise<number> {
  return new Promise(resolve => {
    const onChange = () => resolve(performance.mark('loading').startTime)
    addEventListener('change', onChange, { capture: true })
  })
}

async function timeNextLoad(): Promise<LoadTimes> {
  const start = await nextFileChoice()
  await waitUntil(showsFirstRows)
  const firstRowsPainted = painted().then(() => performance.now() - start)
  await waitUntil(() => document.querySelector('.sublane[aria-busy=false]'))
  const firstRows = await firstRowsPainted
  // A person's click is a task of its own.
  await new Promise(resolve => setTimeout(resolve))
  const waterfallTab = findElement('[role=tab]', 1)
  waterfallTab.click()
  await waitUntil(() => document.querySelector('[data-subspan] svg [data-timing]'))
  await painted()
  return { ready: performance.now() - start, firstRows }
}

/** An action is timed as a click, and then the click that undoes it. */
type Direction = 'do' | 'undo'

interface Click {
  target: HTMLElement
  isDrawn(): boolean
}

function planClick(action: Action, direction: Direction): Click {
  const isUndo = direction === 'undo'
  switch (action) {
    case 'switch tab': {
      const contentSelector = isUndo ? '[data-kind=subtool]' : '[data-subspan] svg rect'
      return {
        target: findElement('[role=tab][aria-selected=false]'),
        isDrawn: () => document.querySelector(contentSelector) !== null,
      }
    }
    case 'select': {
      const row = findElement('[data-kind=subtool]', isUndo ? 1 : 0)
      return {
        target: row,
        isDrawn: () => row.ariaSelected === 'true' && document.querySelector('.sl-panel') !== null,
      }
    }
    case 'fold':
      return {
        target: findElement('[data-kind=tool] .sl-twisty'),
        isDrawn: () => findElement('[data-kind=tool]').ariaExpanded === String(isUndo),
      }
  }
}

async function timeClick(action: Action, direction: Direction): Promise<number> {
  await new Promise(resolve => setTimeout(resolve, BETWEEN_CLICKS_MS))
  await painted()
  const { target, isDrawn } = planClick(action, direction)
  const start = performance.now()
  target.click()
  await laidOut()
  const time = performance.now() - start
  if (!isDrawn()) throw new Error(`"${action}" was not drawn when its time was taken.`)
  return time
}

/** Each figure is the mean of a click and the click that undoes it. */
async function timeAction(action: Action, count: number): Promise<number[]> {
  const times: number[] = []
  while (times.length < count) {
    const doTime = await timeClick(action, 'do')
    const undoTime = await timeClick(action, 'undo')
    times.push((doTime + undoTime) / 2)
  }
  return times
}

/** What any viewer in JavaScript must do before it draws, timed from bytes that are already in memory. */
async function timeBaseline(): Promise<number> {
  const input = findElement('input') as HTMLInputElement
  const bytes = await input.files?.[0]?.arrayBuffer()
  if (!bytes) throw new Error('The baseline was given no file.')
  const start = performance.now()
  const events = []
  for (const line of new TextDecoder().decode(bytes).split('\n')) {
    if (line) events.push(JSON.parse(line))
  }
  const time = performance.now() - start
  Object.assign(window, { events })
  return time
}

/** From the start of navigation until a log's first rows are painted. */
async function timeNavigation(): Promise<number> {
  await new Promise(resolve => addEventListener('DOMContentLoaded', resolve))
  if (location.search.includes('first-rows')) await waitUntil(showsFirstRows)
  await painted()
  return performance.now()
}

if (new URLSearchParams(location.search).has('follow')) interceptPollTimer()

const navigationTime = timeNavigation()
let expectedLoad: Promise<LoadTimes> | undefined

const timers = {
  expectLoad(): void {
    expectedLoad = timeNextLoad()
  },
  loadTimes: () => expectedLoad ?? Promise.reject(new Error('No load was expected.')),
  firstRows: () => navigationTime,
  timeAction,
  timeAppend,
  timeBaseline,
}

declare global {
  const probe: typeof timers
}

Object.assign(window, { probe: timers })
