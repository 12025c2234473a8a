// The check must pass a true report, and name each kind of false one.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { dsh } from './agents/dsh/index.js'
import { faults } from './check/index.js'
import type { Report, ReportedRequest, Row } from './check/report.js'
import type { Truth } from './truth.js'

const tokens = (input: number) => ({ input, cacheRead: 0, cacheWrite: 0, output: 0, reasoning: 0 })
const measured = (durationMs: number) => ({ timing: 'measured' as const, durationMs })
const scenario = {
  name: 'all',
  prompt: 'Go.',
  replies: [],
  resume: { killDuring: 'deploy', prompt: 'Go on.', replies: [] },
}

// A failed request; a program, a nap that it holds, a timeout and a background subagent; a call that is killed; a resume.
const within = { start: 400, end: 1500 }
const truth: Truth = {
  agent: 'dsh',
  version: '0',
  logs: { root: 'parent/session.jsonl', survey: 'child/session.jsonl' },
  runs: [
    { start: 0, end: 4000 },
    { start: 9000, end: 9300 },
  ],
  killedDuring: 'deploy',
  requests: [
    { session: 'root', start: 0, firstToken: null, end: 100, status: 500, tokens: null },
    { session: 'root', start: 100, firstToken: 300, end: 400, status: 200, tokens: tokens(1) },
    { session: 'survey', start: 410, firstToken: 500, end: 3000, status: 200, tokens: tokens(10) },
    { session: 'root', start: 9000, firstToken: 9200, end: 9300, status: 200, tokens: tokens(2) },
  ],
  calls: [
    { session: 'root', tool: 'run_code', callId: 'program', within, runs: ['tests'] },
    { session: 'root', tool: 'nap', callId: 'nap', within, does: 'quick' },
    { session: 'root', tool: 'bash', callId: 'hang', within, does: 'hang', timeoutMs: 1000 },
    { session: 'root', tool: 'subagent', callId: 'agent', within, launches: 'survey' },
    { session: 'root', tool: 'bash', callId: 'deploy', within: { start: 3000, end: 9000 }, does: 'deploy' },
  ],
  work: [
    { name: 'quick', start: 400, end: 450, exitCode: 0 },
    { name: 'tests', start: 420, end: 1020, exitCode: 3 },
    { name: 'hang', start: 410, end: 1400, exitCode: null },
    { name: 'deploy', start: 3010, end: 4000, exitCode: null },
  ],
}

function trueReport() {
  const request = (ms: number, firstTokenMs: number | null, input?: number): ReportedRequest => ({
    ...measured(ms),
    firstTokenMs,
    failed: !input,
    tokens: input ? tokens(input) : null,
    usd: input ? 0.01 : null,
  })
  const call = (index: number, callId: string, fields: Partial<Row>): Row => ({
    index,
    kind: 'tool',
    text: callId,
    callId,
    ...fields,
  })
  const nap = call(2, 'nap', measured(55))
  const program = call(3, 'program', measured(640))
  const subCall = call(4, 'program:1', {
    ...measured(610),
    kind: 'subtool',
    text: 'bash · ./work tests 600 3',
    exitCode: 3,
  })
  const hang = call(5, 'hang', { ...measured(1010), stopped: 'timeout' })
  const agent = call(6, 'agent', { ...measured(5), background: measured(2610) })
  const killed = call(7, 'deploy', { timing: 'unknown', durationMs: null })
  const failed = request(100, null)
  const reply = request(305, 205, 1)
  const summary = { tokens: tokens(10), wallMs: 2590, idleMs: 0 }
  const child = {
    parentIndex: 6,
    sessionId: 'child',
    report: { rows: [], requests: [request(2590, 90, 10)], summary, warnings: [] },
  }
  const report: Report = {
    rows: [
      { index: 1, kind: 'user', text: 'Go.' },
      nap,
      program,
      subCall,
      hang,
      agent,
      killed,
      { index: 8, kind: 'user', text: 'Go on.' },
    ],
    requests: [failed, reply, request(300, 200, 2)],
    children: [child],
    summary: { outcome: 'completed', tokens: tokens(3), family: { tokens: tokens(13) }, wallMs: 3300, idleMs: 6000 },
    warnings: [],
  }
  return { report, nap, program, subCall, hang, agent, killed, failed, reply, child }
}

type Change = (parts: ReturnType<typeof trueReport>) => unknown

function faultsAfter(change: Change): string[] {
  const parts = trueReport()
  change(parts)
  return faults(truth, dsh, scenario, () => parts.report)
}

const ACCEPTED_CHANGES: [string, Change][] = [
  ['exact times within the tolerance', () => {}],
  ['a wide upper bound on a held call', ({ nap }) => Object.assign(nap, { durationMs: 900, atMost: true })],
  ['a wide lower bound on a held call', ({ nap }) => Object.assign(nap, { durationMs: 10, atLeast: true })],
]

const FAULTY_CHANGES: [string, Change, RegExp][] = [
  ['a held call shown as exact', ({ nap }) => (nap.durationMs = 901), /nap.*got exactly 901 ms, truth 50 ms/],
  [
    'an exact time that is too short',
    ({ subCall }) => (subCall.durationMs = 570),
    /tests.*got exactly 570 ms, truth 600 ms/,
  ],
  [
    'an upper bound below the truth',
    ({ nap }) => Object.assign(nap, { durationMs: 45, atMost: true }),
    /got at most 45 ms/,
  ],
  [
    'a lower bound above the truth',
    ({ nap }) => Object.assign(nap, { durationMs: 900, atLeast: true }),
    /got at least 900 ms/,
  ],
  [
    'a bound on a call that must be exact',
    ({ program }) => (program.atMost = true),
    /program: got at most 640 ms.*must be exact/,
  ],
  [
    'a bound on a sub-call that must be exact',
    ({ subCall }) => (subCall.atLeast = true),
    /tests.*got at least 610 ms.*must be exact/,
  ],
  [
    'a bound on a request that must be exact',
    ({ reply }) => (reply.atMost = true),
    /request 2: got at most 305 ms.*must be exact/,
  ],
  [
    'no time for a failed request that must be exact',
    ({ failed }) => (failed.timing = 'unknown'),
    /request 1: got unknown/,
  ],
  ['a default model with no price', ({ reply }) => (reply.usd = null), /request 2: got no price/],
  [
    'a finished run that is not shown as such',
    ({ report }) => (report.summary.outcome = 'unfinished'),
    /outcome: got unfinished, truth completed/,
  ],
  [
    'a time that was logged but is not shown',
    ({ nap }) => Object.assign(nap, { timing: 'unknown', durationMs: null }),
    /got unknown/,
  ],
  [
    'a program that lasts until its sibling ends',
    ({ program }) => (program.durationMs = 1010),
    /program: got exactly 1010/,
  ],
  ['a missing call', ({ nap }) => (nap.callId = 'other'), /nap.*got no row/],
  ['a missing sub-call', ({ subCall }) => (subCall.text = 'bash'), /tests.*got 0 rows/],
  ['a lost exit code', ({ subCall }) => delete subCall.exitCode, /got exit code none, truth 3/],
  ['a timeout that is not marked', ({ hang }) => delete hang.stopped, /truth timeout/],
  ['background work with no span', ({ agent }) => delete agent.background, /got no background work/],
  [
    'background work as short as its call',
    ({ agent }) => (agent.background = measured(5)),
    /background work: got exactly 5 ms/,
  ],
  [
    'a killed call that ends at the resume',
    ({ killed }) => Object.assign(killed, measured(6000), { atMost: true }),
    /truth killed/,
  ],
  ['a missing request', ({ report }) => report.requests?.shift(), /requests: got 2, truth 3/],
  ['a failure shown as a reply', ({ failed }) => (failed.failed = false), /request 1: got failed false/],
  [
    'tokens of 0 that were never logged',
    ({ failed }) => (failed.tokens = tokens(0)),
    /request 1: got tokens 0 input.*truth none/,
  ],
  ["a request's time", ({ reply }) => (reply.durationMs = 700), /request 2: got exactly 700/],
  ['a first token that is early', ({ reply }) => (reply.firstTokenMs = 5), /first token at 5 ms/],
  ["a request's tokens", ({ reply }) => (reply.tokens = tokens(2)), /request 2: got tokens 2 input/],
  ["a child's tokens in its parent's", ({ report }) => (report.summary.tokens = tokens(13)), /^summary: got tokens 13/],
  [
    'a family without its child',
    ({ report }) => (report.summary.family = { tokens: tokens(3) }),
    /^family: got tokens 3/,
  ],
  ["a child's own tokens", ({ child }) => (child.report.summary.tokens = tokens(9)), /survey: summary: got tokens 9/],
  ['a child beneath the wrong call', ({ child }) => (child.parentIndex = 2), /got the parent #2, truth #6/],
  ['a missing child', ({ report }) => (report.children = []), /survey: got no report/],
  ['a message that is lost', ({ report }) => report.rows.pop(), /the person's messages/],
  ['a warning on a healthy log', ({ report }) => report.warnings.push({ message: 'Odd.' }), /got the warning "Odd."/],
  ['work left out of the wall time', ({ report }) => (report.summary.wallMs = 1800), /truth 3300 ms of work/],
  ['work that is idle', ({ report }) => (report.summary.idleMs = 7500), /idle time: got 7500 ms/],
  ['a pause that is work', ({ report }) => (report.summary.wallMs = 9300), /truth 4300 ms of running/],
]

for (const [name, change] of ACCEPTED_CHANGES) {
  test(`the check passes ${name}`, () => assert.deepEqual(faultsAfter(change), []))
}

for (const [name, change, fault] of FAULTY_CHANGES) {
  test(`the check finds ${name}`, () => {
    const found = faultsAfter(change)
    assert.equal(found.length, 1, found.join('\n'))
    assert.match(found[0] ?? '', fault)
  })
}
