// The Node half: times each call, notes the children that it starts, and serves both to the tab.
// No session is ever changed.

import { AsyncLocalStorage } from 'node:async_hooks'
import type { Context } from '../dsh/context.js'
import { aroundEachCall, type Execution, headersOfChildren, homePath, onEachChild } from '../dsh/node.js'
import { type Answerers, serve } from '../dsh/serve.js'
import { type CallTiming, type ChildHeader, type ChildLink, messageOf } from '../protocol.js'
import { LINKS, TIMINGS } from './records.js'
import { type CallSpan, timeCall } from './stopwatch.js'
import { sessionIdOf, Store } from './store.js'

export const name = 'sublane'

interface RunningCall {
  execution: Execution
  startedAt: number
}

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
  const currentCall = new AsyncLocalStorage<RunningCall>()
  recordTimings(context, currentCall, timings)
  recordLinks(context, currentCall, links)

  const answerers: Answerers = {
    timings: request => timings.read(request),
    children: request => links.read(request),
    headers: request => headersOfChildren(context, sessionIdOf(request)),
  }
  serve(context, answerers, warn)

  const onStop = () => Promise.all([timings.saved(), links.saved()])
  context.effect(() => onStop)
}

/** Also makes each call the current one for all the work that it starts. */
function recordTimings(
  context: Context,
  currentCall: AsyncLocalStorage<RunningCall>,
  timings: Store<CallTiming>,
): void {
  aroundEachCall(context, (execution, next) => {
    const record = (span: CallSpan) => {
      if (execution.agent) timings.add(execution.agent.id, { callId: execution.callId, ...span })
    }
    const call = { execution, startedAt: Date.now() }
    return currentCall.run(call, () => timeCall(next, record, warn))
  })
}

function recordLinks(context: Context, currentCall: AsyncLocalStorage<RunningCall>, links: Store<ChildLink>): void {
  const recordLink = (parentId: string, child: ChildHeader) => {
    const call = currentCall.getStore()
    // A child's own work inherits its parent's call, so the current call may be another session's.
    if (!call || call.execution.agent?.id !== parentId) return
    // A child that is older than the call is only being resumed by it.
    const isNew = child.createdAt >= call.startedAt
    if (isNew) links.add(parentId, { callId: call.execution.callId, child })
  }
  onEachChild(context, recordLink, warn)
}

export function apply(context: Context): void {
  try {
    start(context)
  } catch (error) {
    // dsh does not start if a plugin throws here.
    warn(error)
  }
}
