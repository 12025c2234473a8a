// Logs that belong together, and the files that hold them.

import assert from 'node:assert/strict'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import type { TestContext } from 'node:test'
import { LOG_START, LogWriter } from '../../bench/log-writer.js'
import { cleanUp } from './clean-up.js'
import type { Content } from './server.js'
import type { Table } from './table.js'

const DAY_MS = 86_400_000
const FAILING_SESSION = 137

/** The log with some fields of its header replaced. */
export function withHeader(log: string, fields: object): string {
  return log.replace(/.*/, header => JSON.stringify({ ...JSON.parse(header), ...fields }))
}

/** A run of five seconds with one failure, which starts two subagents, and names only the first. */
export function parentLog(prompt = 'Review the project'): string {
  const named = { id: 'first', name: 'subagent', arguments: { description: 'Read the tests' } }
  const unnamed = { id: 'second', name: 'subagent', arguments: { description: 'Read the manual' } }
  const failing = { id: 'third', name: 'bash', arguments: { command: 'make' } }
  const log = new LogWriter().startTurn(prompt)
  log.startStep().reply('', [named]).wait(2000).result(named, 'They pass.').endStep()
  log.startStep().reply('', [unnamed]).wait(2000).result(unnamed, 'All is well.').endStep()
  log.startStep().reply('', [failing]).wait(1000).result(failing, 'No such target.', true).endStep()
  log.endTurn()
  const link = { type: 'sublane/child', data: { childId: 'child-of-tests', callId: 'first' } }
  return withHeader(`${log.take()}${JSON.stringify(link)}\n`, { id: 'the-parent' })
}

/** A subagent of `parentLog`, a second and a half long, created `after` milliseconds into the parent's run. */
export function childLog(id: string, label: string, after: number): string {
  const log = new LogWriter().wait(after).event('subagent/descriptor', { label })
  log.startTurn(`Task for ${id}`)
  log.startStep().wait(1500).reply('Done.').endStep()
  log.endTurn()
  return withHeader(log.take(), { id, parentSession: 'the-parent', origin: 'subagent', createdAt: LOG_START + after })
}

/** The files of an export, by path. */
export const family = (): Record<string, string> => ({
  'session.jsonl': parentLog(),
  'subagents/child-of-tests/session.jsonl': childLog('child-of-tests', 'Read the tests', 100),
  'subagents/child-of-manual/session.jsonl': childLog('child-of-manual', 'Read the manual', 2100),
})

function numberedSession(number: number, callMs: number): string {
  const call = { id: 'call', name: 'bash', arguments: { command: 'npm install' } }
  const fails = number === FAILING_SESSION
  const output = fails ? 'read ECONNRESET' : 'Added 12 packages.'
  const log = new LogWriter().wait(number * DAY_MS)
  log.startTurn(`Task ${number}`)
  log.startStep().reply('', [call], { inputTokens: 100, cacheReadTokens: 0, outputTokens: 10 })
  log.wait(callMs).result(call, output, fails).endStep()
  log.endTurn()
  return withHeader(log.take(), {
    id: `session-${number}`,
    createdAt: LOG_START + number * DAY_MS,
    cwd: number % 2 === 0 ? '/work/shop' : '/work/blog',
  })
}

/**
 * Each session is a day newer and 100 ms quicker than the last, and has 110 tokens.
 * The even ones are of one project, and the odd ones of another. Only the 137th fails.
 */
export function manySessions(count: number): Record<string, string> {
  const files: Record<string, string> = {}
  for (let number = 1; number <= count; number++) {
    const callMs = (count + 1 - number) * 100
    files[`${number}/session.jsonl`] = numberedSession(number, callMs)
  }
  return files
}

/** A folder that lasts as long as the test. */
export function writeFolder(context: TestContext, files: Record<string, Content>): string {
  const folder = mkdtempSync(join(tmpdir(), 'sublane-'))
  cleanUp(context, () => rmSync(folder, { recursive: true }))
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
  return folder
}

/** Asserts that a table's foot has the totals of the shared `real/history`. */
export async function assertRealHistory(table: Table): Promise<void> {
  const totals = await Promise.all(['sessions', 'cost', 'calls'].map(name => table.total(name)))
  const tokensTooltip = await table.page.locator('[data-total=tokens]').getAttribute('title')
  const tokensByKind = String(tokensTooltip).split('\n').slice(1)
  const figures = [...totals, ...tokensByKind].map(text => text?.replace(/[≥~]/, ''))
  assert.deepEqual(figures, [
    '9 sessions',
    '$83.25 estimated',
    '551 calls',
    'Input 42,469',
    'Cache read 70,757,830',
    'Cache written 1,562,603',
    'Output 393,483',
  ])
}
