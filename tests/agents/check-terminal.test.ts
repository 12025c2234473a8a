// The check must name each kind of false report on what happens at a terminal.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { copilotCliTerminal } from './agents/copilot-cli/terminal.js'
import { faults } from './check/index.js'
import type { Report, ReportedRequest, Row } from './check/report.js'
import type { Agent, LoggedAtTerminal, Scenario } from './harness/scenario.js'
import type { Request, Truth } from './truth.js'

const tokens = (input: number) => ({ input, cacheRead: 0, cacheWrite: 0, output: 0, reasoning: 0 })
const measured = (durationMs: number) => ({ timing: 'measured' as const, durationMs })
const UNKNOWN = { timing: 'unknown' as const, durationMs: null }

function trueRequest(start: number, end: number, input: number): Request {
  return { session: 'root', start, firstToken: start, end, status: 200, tokens: tokens(input) }
}

function request(ms: number, input: number | null): ReportedRequest {
  return { ...measured(ms), firstTokenMs: null, failed: false, tokens: input === null ? null : tokens(input) }
}

const scenario: Scenario = {
  name: 'all',
  prompt: 'Go.',
  replies: [],
  laterTurns: [{ after: 'compaction', prompt: 'Go on.', replies: [] }],
}

// An approval and a refusal; a compaction; a turn that is interrupted.
const truth: Truth = {
  agent: 'copilot-cli-terminal',
  version: '0',
  logs: { root: 'events.jsonl' },
  runs: [
    { start: 0, end: 5400 },
    { start: 7000, end: 8700 },
    { start: 11000, end: 12500 },
  ],
  interruptedAt: 12350,
  approvals: [
    { start: 400, end: 2400 },
    { start: 3300, end: 5300 },
  ],
  requests: [trueRequest(0, 300, 1), trueRequest(2900, 3200, 2), trueRequest(11000, 11300, 4)],
  summaries: [trueRequest(7100, 8600, 8)],
  calls: [
    {
      session: 'root',
      tool: 'bash',
      callId: 'build',
      within: { start: 300, end: 2900 },
      does: 'build',
      approval: 'given',
    },
    { session: 'root', tool: 'bash', callId: 'deploy', within: { start: 3200, end: 5400 }, approval: 'refused' },
    {
      session: 'root',
      tool: 'bash',
      callId: 'crawl',
      within: { start: 11300, end: 12500 },
      does: 'crawl',
      interrupted: 'crawl',
    },
  ],
  work: [
    { name: 'build', start: 2450, end: 2850, exitCode: 0 },
    { name: 'crawl', start: 11350, end: 12400, exitCode: null },
  ],
}

function trueReport() {
  const call = (index: number, callId: string, fields: Partial<Row>): Row => ({
    index,
    kind: 'tool',
    text: callId,
    callId,
    ...fields,
  })
  const approved = call(2, 'build', measured(430))
  const refused = call(3, 'deploy', UNKNOWN)
  const interrupted = call(6, 'crawl', measured(1080))
  const time = { person: 4100, compaction: 1550 }
  const summary = {
    outcome: 'stopped',
    tokens: tokens(15),
    tokensAtLeast: false,
    family: { tokens: tokens(15) },
    wallMs: 8400,
    wallAtLeast: false,
    idleMs: 4000,
    time,
  }
  const requests = [request(300, 1), request(300, 2), request(300, 4)]
  const rows: Row[] = [
    { index: 1, kind: 'user', text: 'Go.' },
    approved,
    refused,
    { index: 5, kind: 'user', text: 'Go on.' },
    interrupted,
  ]
  const report: Report = { rows, requests, summary, warnings: [] }
  const logged: LoggedAtTerminal = {
    approvalTime: true,
    compactionTime: true,
    compactionTokens: true,
    interruptedCallEnd: true,
  }
  return { report, rows, requests, summary, time, approved, refused, interrupted, logged }
}

type Parts = ReturnType<typeof trueReport>
type Change = (parts: Parts) => unknown

function faultsAfter(change: Change): string[] {
  const parts = trueReport()
  change(parts)
  const agent: Agent = { ...copilotCliTerminal, logsAtTerminal: parts.logged }
  return faults(truth, agent, scenario, () => parts.report)
}

function dropCompactionTokens({ logged, summary }: Parts, tokensAtLeast: boolean): void {
  logged.compactionTokens = false
  Object.assign(summary, { tokens: tokens(7), family: { tokens: tokens(7) }, tokensAtLeast })
}

function dropCompactionTime({ logged, summary, time }: Parts, wallAtLeast: boolean): void {
  logged.compactionTime = false
  time.compaction = 0
  Object.assign(summary, { wallMs: 6700, wallAtLeast })
}

function addUnsentRequest({ logged, requests }: Parts, ms: number): void {
  logged.unsentRequest = true
  requests.push(request(ms, null))
}

function dropInterruptedEnd({ logged, interrupted }: Parts): void {
  logged.interruptedCallEnd = false
  Object.assign(interrupted, UNKNOWN)
}

const ACCEPTED_CHANGES: [string, Change][] = [
  ['a true report', () => {}],
  ['an upper bound on a refused call', ({ refused }) => Object.assign(refused, measured(2100), { atMost: true })],
  ["a compaction's request among the others", ({ requests }) => requests.splice(2, 0, request(1500, 8))],
  ["a lower bound where a compaction's tokens are not logged", parts => dropCompactionTokens(parts, true)],
  ["a lower bound where a compaction's time is not logged", parts => dropCompactionTime(parts, true)],
  ['an interrupted call whose end is not logged', dropInterruptedEnd],
  ['a request that was logged but never sent', parts => addUnsentRequest(parts, 1)],
]

const refusedSubCall: Row = { index: 4, kind: 'subtool', text: 'deploy', ...measured(2100) }

const FAULTY_CHANGES: [string, Change, RegExp][] = [
  [
    "the person's wait in a command's time",
    ({ approved }) => (approved.durationMs = 2550),
    /build.*got exactly 2550 ms, truth 400 ms/,
  ],
  ['a bound behind a logged approval', ({ approved }) => (approved.atMost = true), /build.*must be exact/],
  [
    "a logged wait that is not the person's",
    ({ time }) => (time.person = 0),
    /the person's time: got 0 ms, truth 4000 ms/,
  ],
  ["work in the person's time", ({ time }) => (time.person = 4800), /the person's time: got 4800 ms/],
  ['a wait for approval that is idle', ({ summary }) => (summary.idleMs = 8000), /idle time: got 8000 ms/],
  [
    'a refused call that worked',
    ({ refused }) => Object.assign(refused, measured(2100)),
    /got exactly 2100 ms in row 3, truth refused/,
  ],
  [
    'a refused call that is still running',
    ({ refused }) => (refused.timing = 'running'),
    /got running in row 3, truth refused/,
  ],
  ['a refused sub-call that worked', ({ rows }) => rows.splice(3, 0, refusedSubCall), /in row 4, truth refused/],
  [
    'background work of a refused call',
    ({ refused }) => (refused.background = measured(2100)),
    /got background work, truth refused/,
  ],
  [
    'an interrupted call that is too short',
    ({ interrupted }) => (interrupted.durationMs = 500),
    /crawl.*got exactly 500 ms, truth 1050 ms/,
  ],
  [
    'an interrupted call whose logged end is lost',
    ({ interrupted }) => Object.assign(interrupted, UNKNOWN),
    /crawl.*got unknown/,
  ],
  [
    'an interrupted run that completed',
    ({ summary }) => (summary.outcome = 'completed'),
    /outcome: got completed, truth stopped/,
  ],
  ['an unsent request that took time', parts => addUnsentRequest(parts, 900), /requests: got 4, truth 3/],
  [
    'a logged compaction with no time',
    ({ time }) => (time.compaction = 0),
    /the compaction's time: got 0 ms, truth 1500 ms/,
  ],
  [
    'a compaction that takes in idle time',
    ({ time }) => (time.compaction = 3200),
    /the compaction's time: got 3200 ms/,
  ],
  ["an exact wall time without a compaction's", parts => dropCompactionTime(parts, false), /wall time: got 6700 ms/],
  ["exact tokens without a compaction's", parts => dropCompactionTokens(parts, false), /got tokensAtLeast false/],
  [
    'a lower bound on tokens that are all logged',
    ({ summary }) => (summary.tokensAtLeast = true),
    /got tokensAtLeast true/,
  ],
  ["a compaction's logged tokens left out", ({ summary }) => (summary.tokens = tokens(7)), /^summary: got tokens 7/],
  ['a later prompt that is lost', ({ rows }) => rows.splice(3, 1), /the person's messages/],
]

for (const [name, change] of ACCEPTED_CHANGES) {
  test(`at a terminal, the check passes ${name}`, () => assert.deepEqual(faultsAfter(change), []))
}

for (const [name, change, fault] of FAULTY_CHANGES) {
  test(`at a terminal, the check finds ${name}`, () => {
    const found = faultsAfter(change)
    assert.equal(found.length, 1, found.join('\n'))
    assert.match(found[0] ?? '', fault)
  })
}
