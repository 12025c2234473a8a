// The page that follows a run while it is recorded.

import { setTimeout } from 'node:timers/promises'
import { pageQueryOf } from '../engine.js'
import { logAt } from '../find.js'
import { say } from '../language.js'
import type { NamedLog } from '../named-log.js'
import type { LoadedPrices } from '../prices.js'
import { routesOfLog } from '../serve.js'
import { type FindRoute, type Route, startServer } from '../server.js'

/** An open page asks again within this time. */
const POLL_MS = 1500

const WAITING = say('Waiting for the run to begin…', '等待运行开始…')
const WAITING_PAGE = `<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<meta http-equiv="refresh" content="1"><title>Sublane</title><p>${WAITING}</p>`

export class LivePage {
  #findRoute: FindRoute | undefined
  #lastAskedAt = -Infinity
  #hasFinished = false

  /** Returns the address. The log is looked for only when the page is asked for. */
  start(findLog: () => NamedLog | undefined, prices: LoadedPrices): Promise<string> {
    return startServer(0, path => {
      this.#lastAskedAt = performance.now()
      if (this.#findRoute) return this.#markedIfFinished(this.#findRoute(path))
      if (path !== '/index.html') return undefined
      const log = findLog()
      if (!log) return { content: WAITING_PAGE }
      this.#findRoute = routesOfLog(log, pageQueryOf(logAt(log.path), false), prices)
      return this.#findRoute(path)
    })
  }

  /** Tells a page that is open that the run has ended, and gives it the time to fetch that end. */
  async finish(): Promise<void> {
    this.#hasFinished = true
    if (performance.now() - this.#lastAskedAt < POLL_MS) await setTimeout(POLL_MS)
  }

  /** The page then stops asking, and does not take the server's end for a fault. */
  #markedIfFinished(route: Route | undefined): Route | undefined {
    if (!this.#hasFinished || !route || !('log' in route)) return route
    return { ...route, headers: { ...route.headers, 'sublane-finished': 'true' } }
  }
}
