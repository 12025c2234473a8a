// The recipes of docs/recipes.md, and what the report on each one's trace must say.

import assert from 'node:assert/strict'
import { fileURLToPath } from 'node:url'
import type { Report, ReportedTime } from '../agents/check/report.js'
import type { Protocol } from '../agents/harness/scenario.js'
import type { Request, Span } from '../agents/truth.js'
import { messages, responses } from './protocols.js'

export interface Recipe {
  /** The name of its kept trace. */
  name: string
  /** The heading of its section in docs/recipes.md. */
  heading: string
  program: string
  protocol: Protocol
}

/** What the tool and the scripted model saw. */
export interface RecipeTruth {
  call: Span
  requests: Request[]
}

export const TOOL = 'build'

export const RECIPES: Recipe[] = [
  { name: 'openai-agents', heading: 'OpenAI Agents SDK', program: 'openai_agents.py', protocol: responses },
  { name: 'langgraph', heading: 'LangGraph', program: 'langgraph_agent.py', protocol: messages },
  { name: 'vercel-ai', heading: 'Vercel AI SDK', program: 'vercel-ai.ts', protocol: messages },
]

/** The two clocks round differently. */
const ROUNDING_MS = 5
/** A call's span includes the start of the tool's process. */
const CALL_TOLERANCE_MS = 150

/** A path from this folder. */
export function recipePath(path: string): string {
  return fileURLToPath(new URL(path, import.meta.url))
}

/** Asserts that a time is exact and covers the true one, and returns by how much it is longer. */
function excessMs(time: Partial<ReportedTime>, truth: Span): number {
  assert.equal(time.timing, 'measured')
  assert.ok(!time.atMost && !time.atLeast, 'The time is only a bound.')
  const excess = (time.durationMs ?? 0) - (truth.end - truth.start)
  assert.ok(excess >= -ROUNDING_MS, `The time is ${-excess} ms too short.`)
  return excess
}

export function checkReport(report: Report, truth: RecipeTruth): void {
  assert.deepEqual(report.warnings, [])

  const calls = report.rows.filter(row => row.kind === 'tool')
  assert.deepEqual(
    calls.map(call => call.name),
    [TOOL],
  )
  const excess = excessMs(calls[0] ?? {}, truth.call)
  assert.ok(excess <= CALL_TOLERANCE_MS, `The call is ${excess} ms too long.`)

  const requests = report.requests ?? []
  assert.equal(requests.length, 2)
  assert.deepEqual(
    requests.map(request => request.tokens),
    truth.requests.map(request => request.tokens),
  )
  // A request's span includes the loading of the SDK's client, so it has no upper limit.
  for (const [index, request] of truth.requests.entries()) {
    excessMs(requests[index] ?? {}, request)
  }
}
