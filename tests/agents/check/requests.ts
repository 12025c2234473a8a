// Checks the model's requests and their tokens.

import type { Agent } from '../harness/scenario.js'
import type { Request, Tokens, Truth } from '../truth.js'
import type { ReportedRequest } from './report.js'
import { length, ROUNDING_MS, timedInside, timeFaults } from './time.js'

const KINDS = ['input', 'cacheRead', 'cacheWrite', 'output', 'reasoning'] as const

const describe = (tokens: Tokens | null | undefined) =>
  tokens ? KINDS.map(kind => `${tokens[kind]} ${kind}`).join(', ') : 'none'

export function sumTokens(requests: Request[]): Tokens {
  const sum = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, reasoning: 0 }
  for (const { tokens } of requests) for (const kind of KINDS) sum[kind] += tokens?.[kind] ?? 0
  return sum
}

export function tokenFaults(what: string, got: Tokens | null | undefined, truth: Tokens | null): string[] {
  return describe(got) === describe(truth) ? [] : [`${what}: got tokens ${describe(got)}, truth ${describe(truth)}`]
}

function firstTokenFaults(
  what: string,
  { firstTokenMs, atMost }: ReportedRequest,
  request: Request,
  agent: Agent,
): string[] {
  if (firstTokenMs === null) return []
  if (request.firstToken === null) return [`${what}: got a first token at ${firstTokenMs} ms, truth none`]
  const ms = request.firstToken - request.start
  // It counts from the request's start, so it is an upper bound if the request is.
  const holds = firstTokenMs >= ms - ROUNDING_MS && (atMost || firstTokenMs <= ms + agent.toleranceMs)
  return holds ? [] : [`${what}: got a first token at ${firstTokenMs} ms, truth ${ms} ms`]
}

function priceFaults(what: string, { usd }: ReportedRequest, { tokens }: Request, agent: Agent): string[] {
  const unpriced = agent.usesDefaultModel && tokens !== null && typeof usd !== 'number'
  return unpriced ? [`${what}: got no price, truth the agent's default model`] : []
}

/** Leaves out a last request that an interrupt ended before it was sent, if it claims no time and no tokens. */
function withoutUnsent(reported: ReportedRequest[], truth: Truth, agent: Agent): ReportedRequest[] {
  const last = reported.at(-1)
  const isEmpty = last?.tokens === null && (last.durationMs ?? 0) <= agent.toleranceMs
  return truth.interruptedAt && agent.logsAtTerminal?.unsentRequest && isEmpty ? reported.slice(0, -1) : reported
}

/** A report may give a compaction's requests among the others, or only count them in its totals. */
function listedSummaries(reported: ReportedRequest[], { summaries = [] }: Truth): Request[] {
  return summaries.filter(summary => reported.some(({ tokens }) => describe(tokens) === describe(summary.tokens)))
}

function isFirstInRun({ session, start }: Request, { runs, requests }: Truth): boolean {
  const began = runs.findLast(run => run.start <= start)?.start ?? 0
  return !requests.some(other => other.session === session && other.start >= began && other.start < start)
}

/** Compares the requests of one session, in order. */
export function requestFaults(listed: ReportedRequest[], session: string, truth: Truth, agent: Agent): string[] {
  const reported = withoutUnsent(listed, truth, agent)
  const logged = [...truth.requests, ...listedSummaries(reported, truth)]
    .filter(request => request.session === session && (request.status === 200 || agent.logsFailure(request)))
    .sort((a, b) => a.end - b.end)
  if (reported.length !== logged.length) return [`requests: got ${reported.length}, truth ${logged.length}`]
  return logged.flatMap((request, place) => {
    const what = `request ${place + 1}`
    const got = reported[place] as ReportedRequest
    const failed = request.status !== 200
    const trueLength = {
      ...timedInside(length(request), agent.toleranceMs),
      exact: agent.exact?.request?.(request, isFirstInRun(request, truth)),
    }
    return [
      // A log may tell of a failure without its time.
      ...(failed && !trueLength.exact && got.timing === 'unknown' ? [] : timeFaults(what, got, trueLength)),
      ...(got.failed === failed ? [] : [`${what}: got failed ${got.failed}, truth ${failed}`]),
      ...firstTokenFaults(what, got, request, agent),
      ...tokenFaults(what, got.tokens, request.tokens),
      ...priceFaults(what, got, request, agent),
    ]
  })
}
