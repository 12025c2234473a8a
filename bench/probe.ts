// The stopwatch, which runs inside the page. Each figure is given only once the page shows what was asked for.

import { laidOut, painted } from './frames.js'

export type Action = 'select' | 'fold' | 'switch tab'

const PATIENCE_MILLISECONDS = 90_000
const POLL_MILLISECONDS = 500
/** No person clicks faster. Release b6a536c takes quicker clicks for a held key, and does not write them to the history. */
const BETWEEN_CLICKS_MILLISECONDS = 100

const all = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)]

function one(selector: string, place = 0): HTMLElement {
  const element = all(selector)[place]
  if (!element) throw new Error(`The page has no ${selector}.`)
  return element
}

function until(holds: () => unknown): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`The page never came to ${holds}`)), PATIENCE_MILLISECONDS)
    const check = () => {
      const refusal = document.querySelector('[role=alert]')
      if (!refusal && !holds()) return
      observer.disconnect()
      clearTimeout(timer)
      if (refusal) reject(new Error(`The page says: ${refusal.textContent}`))
      else resolve()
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

async function timeLoad(): Promise<{ firstRows: number; ready: number }> {
  const start = await new Promise<number>(resolve =>
    addEventListener('change', () => resolve(performance.mark('loading').startTime), true),
  )
  await until(() => document.querySelector('[role=tree]')?.textContent?.includes('src/file-1.ts'))
  const firstRows = painted().then(() => performance.now() - start)
  await until(() => document.querySelector('.sublane[aria-busy=false]'))
  await firstRows
  // A person's click is a task of its own.
  await new Promise(resolve => setTimeout(resolve))
  one('[role=tab]', 1).click()
  await until(() => document.querySelector('[data-subspan] svg [data-timing]'))
  await painted()
  return { ready: performance.now() - start, firstRows: await firstRows }
}

/** What to click on a turn of an action, and how to tell that it was drawn. */
function aim(action: Action, turn: number): [HTMLElement, () => unknown] {
  if (action === 'switch tab') {
    return [
      one('[role=tab][aria-selected=false]'),
      () => document.querySelector(turn === 0 ? '[data-subspan] svg rect' : '[data-kind=subtool]'),
    ]
  }
  if (action === 'select') {
    const row = one('[data-kind=subtool]', turn)
    return [row, () => row.ariaSelected === 'true' && document.querySelector('.sl-panel')]
  }
  return [one('[data-kind=tool] .sl-twisty'), () => one('[data-kind=tool]').ariaExpanded === String(turn === 1)]
}

/** Each figure is the mean of a click and the click that undoes it. */
async function timeAction(action: Action, count: number): Promise<number[]> {
  const times = []
  while (times.length < count) {
    let sum = 0
    for (const turn of [0, 1]) {
      await new Promise(resolve => setTimeout(resolve, BETWEEN_CLICKS_MILLISECONDS))
      await painted()
      const [target, isDrawn] = aim(action, turn)
      const start = performance.now()
      target.click()
      await laidOut()
      sum += performance.now() - start
      if (!isDrawn()) throw new Error(`"${action}" was not drawn when its time was taken.`)
    }
    times.push(sum / 2)
  }
  return times
}

/** The page's wait between polls, which here ends only when a line is to be appended. */
let poll: (() => void) | undefined
let onWait = () => {}

if (new URLSearchParams(location.search).has('follow')) {
  const realTimeout = window.setTimeout.bind(window)
  const stub = (handler: () => void, delay?: number) => {
    if (delay !== POLL_MILLISECONDS) return realTimeout(handler, delay)
    poll = handler
    onWait()
    return 0
  }
  Object.assign(window, { setTimeout: stub })
}

/** The followed file, with room to grow. */
let file: Uint8Array<ArrayBuffer> | undefined
let fileLength = 0

/** Answers the page's next poll with one line more. */
async function timeAppend(line: string): Promise<number> {
  await painted()
  if (!poll) throw new Error('The page is not following the log.')
  if (!file) {
    const whole = await (await fetch(new URLSearchParams(location.search).get('src') ?? '')).arrayBuffer()
    file = new Uint8Array(whole.byteLength + 1e6)
    file.set(new Uint8Array(whole))
    fileLength = whole.byteLength
  }
  fileLength += new TextEncoder().encodeInto(`${line}\n`, file.subarray(fileLength)).written
  const written = file.subarray(0, fileLength)
  let start = NaN
  window.fetch = async (_, options) => {
    const [from, to] = (new Headers(options?.headers).get('range')?.match(/\d+/g) ?? []).map(Number)
    const bytes = written.slice(from, to === undefined ? undefined : to + 1)
    const body = new ReadableStream({
      type: 'bytes',
      start(controller) {
        controller.enqueue(bytes)
        controller.close()
      },
    })
    const response = new Response(body, { status: 206 })
    if (Number.isNaN(start)) start = performance.now()
    return response
  }
  await new Promise<void>(resolve => {
    onWait = resolve
    poll?.()
  })
  await laidOut()
  return performance.now() - start
}

/** What any viewer in JavaScript must do before it draws, timed from bytes that are already in memory. */
async function timeBaseline(): Promise<number> {
  const bytes = await (one('input') as HTMLInputElement).files?.[0]?.arrayBuffer()
  if (!bytes) throw new Error('The baseline was given no file.')
  const start = performance.now()
  const events = []
  for (const line of new TextDecoder().decode(bytes).split('\n')) if (line) events.push(JSON.parse(line))
  const time = performance.now() - start
  Object.assign(window, { events })
  return time
}

/** From the start of navigation until a log's first rows are painted. */
const firstRows = new Promise(resolve => addEventListener('DOMContentLoaded', resolve))
  .then(() =>
    location.search.includes('first-rows')
      ? until(() => document.querySelector('[role=tree]')?.textContent?.includes('src/file-1.ts'))
      : undefined,
  )
  .then(painted)
  .then(() => performance.now())

let load: ReturnType<typeof timeLoad> | undefined

const stopwatch = {
  expectLoad: () => void (load = timeLoad()),
  loadTimes: () => load ?? Promise.reject(new Error('No load was expected.')),
  firstRows: () => firstRows,
  timeAction,
  timeAppend,
  timeBaseline,
}

declare global {
  const probe: typeof stopwatch
}

Object.assign(window, { probe: stopwatch })
