// What a report is checked against.

import type { Agent } from '../harness/scenario.js'
import { HOOK, type Span, type Truth, type Work } from '../truth.js'
import { envelope } from './time.js'

export interface Recording {
  truth: Truth
  /** Says how much of the truth the agent's log can hold. */
  agent: Agent
}

/** The span of a piece of work, or of a subagent's session. */
export function spanOf(truth: Truth, name: string): Span {
  const work = truth.work.filter(work => work.name === name)
  const requests = truth.requests.filter(request => request.session === name)
  return envelope([...work, ...requests])
}

export function hookRuns(truth: Truth): Work[] {
  return truth.work.filter(({ name }) => name === HOOK)
}
