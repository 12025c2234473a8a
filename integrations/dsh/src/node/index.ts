// The Node half: times each call, keeps the times, and serves them to the tab. It never touches a session.

import { aroundEachCall, type Context, homePath, serveTimings } from '../dsh.js'
import { messageOf } from '../timing.js'
import { timeCall } from './stopwatch.js'
import { TimingStore } from './store.js'

export const name = 'sublane'

function warn(problem: unknown): void {
  try {
    console.warn(`sublane: ${messageOf(problem)}`)
  } catch {
    // There is nowhere left to say it, and a rejection that nobody handles would end dsh.
  }
}

export function apply(context: Context): void {
  try {
    const store = new TimingStore(homePath(context, 'sublane', 'timings'), warn)
    aroundEachCall(context, (next, identify) => {
      const record = (span: { start: number; end: number }) => {
        const [sessionId, callId] = identify()
        if (sessionId !== undefined) store.add(sessionId, { callId, ...span })
      }
      return timeCall(next, record, warn)
    })
    serveTimings(context, request => store.read(request), warn)
    context.effect(() => () => store.saved())
  } catch (error) {
    // dsh does not start if a plugin throws here.
    warn(error)
  }
}
