// Traces the page in Chromium, and finds the longest task in each marked phase.

import type { Browser, Page } from 'playwright-core'

const CATEGORIES = ['-*', 'disabled-by-default-devtools.timeline', 'blink.user_timing']

/** Times are in microseconds. */
interface TraceEvent {
  name: string
  pid: number
  tid: number
  ts: number
  dur?: number
}

export interface LongestTask {
  phase: string
  milliseconds: number
}

function eventsNamed(events: TraceEvent[], name: string): TraceEvent[] {
  return events.filter(event => event.name === name).sort((first, second) => first.ts - second.ts)
}

/** The tasks that began between two marks, on the thread that made the first. */
function tasksBetween(events: TraceEvent[], begin: TraceEvent, end: TraceEvent): TraceEvent[] {
  return events.filter(event => {
    const isOnThread = event.pid === begin.pid && event.tid === begin.tid
    return event.name === 'RunTask' && isOnThread && event.ts >= begin.ts && event.ts <= end.ts
  })
}

function longestTaskIn(events: TraceEvent[], phase: string): LongestTask {
  const begins = eventsNamed(events, `begin ${phase}`)
  const ends = eventsNamed(events, `end ${phase}`)
  const tasks = begins.flatMap((begin, index) => {
    const end = ends[index]
    return end ? tasksBetween(events, begin, end) : []
  })
  if (tasks.length === 0) throw new Error(`The trace has no task for "${phase}".`)
  const microseconds = tasks.reduce((longest, task) => Math.max(longest, task.dur ?? 0), 0)
  return { phase, milliseconds: microseconds / 1000 }
}

export class PhaseTrace<Phase extends string> {
  readonly #phases = new Set<Phase>()

  constructor(
    private readonly browser: Browser,
    private readonly page: Page,
  ) {}

  async start(): Promise<void> {
    await this.browser.startTracing(this.page, { categories: CATEGORIES })
  }

  async #mark(name: string): Promise<void> {
    await this.page.evaluate(name => {
      performance.mark(name)
    }, name)
  }

  /** A phase may be entered more than once. */
  async during(phase: Phase, act: () => Promise<unknown>): Promise<void> {
    this.#phases.add(phase)
    await this.#mark(`begin ${phase}`)
    await act()
    await this.#mark(`end ${phase}`)
  }

  async stop(): Promise<LongestTask[]> {
    const json = await this.browser.stopTracing()
    const { traceEvents } = JSON.parse(json.toString()) as { traceEvents: TraceEvent[] }
    return [...this.#phases].map(phase => longestTaskIn(traceEvents, phase))
  }
}
