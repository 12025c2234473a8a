// Checks the model's requests.

import type { Agent } from '../harness/scenario.js'
import type { Request, Truth } from '../truth.js'
import type { Recording } from './recording.js'
import type { ReportedRequest } from './report.js'
import { lengthWithTolerance, ROUNDING_MS, timeFaults } from './time.js'
import { areSameTokens, tokenFaults } from './tokens.js'

const hasFailed = (request: Request) => request.status !== 200

function isFirstInRun({ session, start }: Request, { runs, requests }: Truth): boolean {
  const runStart = runs.findLast(run => run.start <= start)?.start ?? 0
  return !requests.some(other => other.session === session && other.start >= runStart && other.start < start)
}

function durationFaults(what: string, got: ReportedRequest, request: Request, { truth, agent }: Recording): string[] {
  const exact = agent.exact?.request?.(request, isFirstInRun(request, truth))
  // A log may record a failure without its time.
  if (hasFailed(request) && !exact && got.timing === 'unknown') return []
  return timeFaults(what, got, { ...lengthWithTolerance(request, agent.toleranceMs), exact })
}

function failureFaults(what: string, got: ReportedRequest, request: Request): string[] {
  if (got.failed === hasFailed(request)) return []
  return [`${what}: got failed ${got.failed}, truth ${hasFailed(request)}`]
}

function firstTokenFaults(what: string, got: ReportedRequest, request: Request, agent: Agent): string[] {
  const { firstTokenMs } = got
  const isNeeded = agent.hasFirstTokens && request.firstToken !== null
  if (firstTokenMs === null) return isNeeded ? [`${what}: got no first token, truth one that was recorded`] : []
  if (request.firstToken === null) return [`${what}: got a first token at ${firstTokenMs} ms, truth none`]
  const trueMs = request.firstToken - request.start
  const isLongEnough = firstTokenMs >= trueMs - ROUNDING_MS
  // The wait for the first token counts from the request's start, so it is an upper bound if the request's time is.
  const isShortEnough = got.atMost || firstTokenMs <= trueMs + agent.toleranceMs
  if (isLongEnough && isShortEnough) return []
  return [`${what}: got a first token at ${firstTokenMs} ms, truth ${trueMs} ms`]
}

function priceFaults(what: string, got: ReportedRequest, request: Request, agent: Agent): string[] {
  const needsPrice = agent.usesDefaultModel && request.tokens !== null
  if (!needsPrice || typeof got.usd === 'number') return []
  return [`${what}: got no price, truth the agent's default model`]
}

/** Leaves out a last request that an interrupt ended before it was sent, if it claims no time and no tokens. */
function withoutUnsent(reported: ReportedRequest[], { truth, agent }: Recording): ReportedRequest[] {
  if (!truth.interruptedAt || !agent.logsAtTerminal?.unsentRequest) return reported
  const last = reported.at(-1)
  const isEmpty = last?.tokens === null && (last.durationMs ?? 0) <= agent.toleranceMs
  return isEmpty ? reported.slice(0, -1) : reported
}

/** A report may give a compaction's requests among the others, or only count them in its totals. */
function listedSummaries(reported: ReportedRequest[], { summaries = [] }: Truth): Request[] {
  return summaries.filter(summary => reported.some(({ tokens }) => areSameTokens(tokens, summary.tokens)))
}

/** Compares the requests of one session, in order. */
export function requestFaults(listed: ReportedRequest[], session: string, recording: Recording): string[] {
  const { truth, agent } = recording
  const reported = withoutUnsent(listed, recording)
  const logged = [...truth.requests, ...listedSummaries(reported, truth)]
    .filter(request => request.session === session)
    .filter(request => !hasFailed(request) || agent.logsFailure(request))
    .sort((first, second) => first.end - second.end)
  if (reported.length !== logged.length) return [`requests: got ${reported.length}, truth ${logged.length}`]
  return logged.flatMap((request, index) => {
    const what = `request ${index + 1}`
    const got = reported[index] as ReportedRequest
    return [
      ...durationFaults(what, got, request, recording),
      ...failureFaults(what, got, request),
      ...firstTokenFaults(what, got, request, agent),
      ...tokenFaults(what, got.tokens, request.tokens),
      ...priceFaults(what, got, request, agent),
    ]
  })
}
