// Checks counts of tokens.

import { NO_TOKENS, type RecordedCall, type Tokens, type Truth } from '../truth.js'
import type { Recording } from './recording.js'
import type { Report } from './report.js'

const KINDS = ['input', 'cacheRead', 'cacheWrite', 'output', 'reasoning'] as const

function describeTokens(tokens: Tokens | null | undefined): string {
  if (!tokens) return 'none'
  return KINDS.map(kind => `${tokens[kind]} ${kind}`).join(', ')
}

export function areSameTokens(first: Tokens | null | undefined, second: Tokens | null): boolean {
  return describeTokens(first) === describeTokens(second)
}

export function tokenFaults(what: string, got: Tokens | null | undefined, truth: Tokens | null): string[] {
  if (areSameTokens(got, truth)) return []
  return [`${what}: got tokens ${describeTokens(got)}, truth ${describeTokens(truth)}`]
}

/** The tokens that the logs of these sessions hold. */
export function loggedTokens(sessions: string[], { truth, agent }: Recording): Tokens {
  const summaries = agent.logsAtTerminal?.compactionTokens ? (truth.summaries ?? []) : []
  const requests = [...truth.requests, ...summaries].filter(({ session }) => sessions.includes(session))
  const sum = { ...NO_TOKENS }
  for (const { tokens } of requests) {
    for (const kind of KINDS) {
      sum[kind] += tokens?.[kind] ?? 0
    }
  }
  return sum
}

/** After a compaction, the tokens are a lower bound if its own are not logged, and otherwise exact. */
export function compactionTokenFaults({ summary }: Report, { truth, agent }: Recording): string[] {
  if (!truth.summaries) return []
  const { tokensAtLeast = false } = summary
  const lacksTokens = !agent.logsAtTerminal?.compactionTokens
  if (tokensAtLeast === lacksTokens) return []
  return [`summary: got tokensAtLeast ${tokensAtLeast} after a compaction, truth ${lacksTokens}`]
}

/** Whether the agent lost the tokens of the request that made this call, by being killed or interrupted in it. */
function losesTokens({ does, interrupted }: RecordedCall, { truth, agent }: Recording): boolean {
  if (agent.countsAfterCalls && does && does === truth.killedDuring) return true
  return Boolean(agent.logsAtTerminal?.losesInterruptedTokens && interrupted)
}

export function withoutLostTokens(recording: Recording): Truth {
  const { truth } = recording
  const call = truth.calls.find(call => losesTokens(call, recording))
  if (!call) return truth
  const requests = truth.requests.map(request => {
    const madeTheCall = request.end === call.within.start
    return madeTheCall ? { ...request, tokens: null } : request
  })
  return { ...truth, requests }
}
