// Checks the model's requests and their tokens.

import type { Agent } from '../harness/scenario.js'
import type { Request, Tokens } from '../truth.js'
import type { ReportedRequest } from './report.js'
import { length, ROUNDING_MS, timedInside, timeFaults } from './time.js'

const KINDS = ['input', 'cacheRead', 'cacheWrite', 'output', 'reasoning'] as const

const describe = (tokens: Tokens | null | undefined) => (tokens ? KINDS.map(kind => `${tokens[kind]} ${kind}`).join(', ') : 'none')

export function sumTokens(requests: Request[]): Tokens {
  const sum = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, reasoning: 0 }
  for (const { tokens } of requests) for (const kind of KINDS) sum[kind] += tokens?.[kind] ?? 0
  return sum
}

export function tokenFaults(what: string, got: Tokens | null | undefined, truth: Tokens | null): string[] {
  return describe(got) === describe(truth) ? [] : [`${what}: got tokens ${describe(got)}, truth ${describe(truth)}`]
}

function firstTokenFaults(what: string, { firstTokenMs }: ReportedRequest, request: Request, agent: Agent): string[] {
  if (firstTokenMs === null) return []
  if (request.firstToken === null) return [`${what}: got a first token at ${firstTokenMs} ms, truth none`]
  const ms = request.firstToken - request.start
  const holds = firstTokenMs >= ms - ROUNDING_MS && firstTokenMs <= ms + agent.toleranceMs
  return holds ? [] : [`${what}: got a first token at ${firstTokenMs} ms, truth ${ms} ms`]
}

/** Compares the requests of one session, in order. */
export function requestFaults(reported: ReportedRequest[], requests: Request[], agent: Agent): string[] {
  const logged = requests.filter(request => request.status === 200 || agent.logsFailure(request))
  if (reported.length !== logged.length) return [`requests: got ${reported.length}, truth ${logged.length}`]
  return logged.flatMap((request, place) => {
    const what = `request ${place + 1}`
    const got = reported[place] as ReportedRequest
    const failed = request.status !== 200
    return [
      // A log may tell of a failure without its time.
      ...(failed && got.timing === 'unknown' ? [] : timeFaults(what, got, timedInside(length(request), agent.toleranceMs))),
      ...(got.failed === failed ? [] : [`${what}: got failed ${got.failed}, truth ${failed}`]),
      ...firstTokenFaults(what, got, request, agent),
      ...tokenFaults(what, got.tokens, request.tokens),
    ]
  })
}
