// The page that follows a run while it is recorded.

import { setTimeout } from 'node:timers/promises'
import { pageQueryOf } from '../engine.js'
import { logAt } from '../find.js'
import { say } from '../language.js'
import type { NamedLog } from '../named-log.js'
import type { LoadedPrices } from '../prices.js'
import { routesOfLog } from '../serve.js'
import { type FindRoute, startServer } from '../server.js'

/** An open page asks again within this time. */
const POLL_MS = 1500

const WAITING = say('Waiting for the run to begin…', '等待运行开始…')
const WAITING_PAGE = `<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<meta http-equiv="refresh" content="1"><title>Sublane</title><p>${WAITING}</p>`

export class LivePage {
  #findRoute: FindRoute | undefined
  #lastAskedAt = -Infinity

  /** Returns the address. The log is looked for only when the page is asked for. */
  start(findLog: () => NamedLog | undefined, prices: LoadedPrices): Promise<string> {
    return startServer(0, path => {
      this.#lastAskedAt = performance.now()
      if (this.#findRoute) return this.#findRoute(path)
      if (path !== '/index.html') return undefined
      const log = findLog()
      if (!log) return { content: WAITING_PAGE }
      this.#findRoute = routesOfLog(log, pageQueryOf(logAt(log.path), false), prices)
      return this.#findRoute(path)
    })
  }

  /** Gives a page that is open the time to fetch the run's end. */
  async letCatchUp(): Promise<void> {
    if (performance.now() - this.#lastAskedAt < POLL_MS) await setTimeout(POLL_MS)
  }
}
