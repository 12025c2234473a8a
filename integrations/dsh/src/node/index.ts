// The Node half: times each call, notes the children that it starts, and serves both to the tab. It never touches a session.

import { AsyncLocalStorage } from 'node:async_hooks'
import type { Context } from '../dsh/context.js'
import { aroundEachCall, type Execution, headersOfChildren, homePath, onEachChild, serve } from '../dsh/node.js'
import { messageOf } from '../protocol.js'
import { LINKS, TIMINGS } from './records.js'
import { timeCall } from './stopwatch.js'
import { sessionIdOf, Store } from './store.js'

export const name = 'sublane'

function warn(problem: unknown): void {
  try {
    console.warn(`sublane: ${messageOf(problem)}`)
  } catch {
    // There is nowhere left to say it, and a rejection that nobody handles would end dsh.
  }
}

function start(context: Context): void {
  const timings = new Store(homePath(context, 'sublane', 'timings'), TIMINGS, warn)
  const links = new Store(homePath(context, 'sublane', 'children'), LINKS, warn)
  const calls = new AsyncLocalStorage<{ execution: Execution; began: number }>()

  aroundEachCall(context, (execution, next) => {
    const record = (span: { start: number; end: number }) => {
      if (execution.agent) timings.add(execution.agent.id, { callId: execution.callId, ...span })
    }
    return calls.run({ execution, began: Date.now() }, () => timeCall(next, record, warn))
  })
  onEachChild(
    context,
    (parentId, child) => {
      const call = calls.getStore()
      // A child's own work inherits its parent's call, and a child older than the call is only being resumed by it.
      if (call?.execution.agent?.id === parentId && child.createdAt >= call.began)
        links.add(parentId, { callId: call.execution.callId, child })
    },
    warn,
  )
  serve(
    context,
    {
      timings: request => timings.read(request),
      children: request => links.read(request),
      headers: request => headersOfChildren(context, sessionIdOf(request)),
    },
    warn,
  )
  context.effect(() => () => Promise.all([timings.saved(), links.saved()]))
}

export function apply(context: Context): void {
  try {
    start(context)
  } catch (error) {
    // dsh does not start if a plugin throws here.
    warn(error)
  }
}
