// Logs that belong together, and the files that hold them.

import assert from 'node:assert/strict'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import type { TestContext } from 'node:test'
import { LogWriter } from '../../bench/log-writer.js'
import type { Content } from './server.js'
import type { Table } from './table.js'

/** The log with some fields of its header replaced. */
export function withHeader(log: string, fields: object): string {
  return log.replace(/.*/, header => JSON.stringify({ ...JSON.parse(header), ...fields }))
}

/** Five seconds with one failure. It starts two subagents, and names only the first. */
export function parentLog(prompt = 'Review the project'): string {
  const named = { id: 'first', name: 'subagent', arguments: { description: 'Read the tests' } }
  const unnamed = { id: 'second', name: 'subagent', arguments: { description: 'Read the manual' } }
  const failing = { id: 'third', name: 'bash', arguments: { command: 'make' } }
  const log = new LogWriter().startTurn(prompt)
  log.startStep().reply('', [named]).wait(2000).result(named, 'They pass.').endStep()
  log.startStep().reply('', [unnamed]).wait(2000).result(unnamed, 'All is well.').endStep()
  log.startStep().reply('', [failing]).wait(1000).result(failing, 'No such target.', true).endStep()
  const link = { type: 'sublane/child', data: { childId: 'child-of-tests', callId: 'first' } }
  return withHeader(`${log.endTurn().take()}${JSON.stringify(link)}\n`, { id: 'the-parent' })
}

/** A subagent of `parentLog`, a second and a half long, created `after` milliseconds into it. */
export function childLog(id: string, label: string, after: number): string {
  const log = new LogWriter().wait(after).event('subagent/descriptor', { label }).startTurn(`Task for ${id}`)
  const text = log.startStep().wait(1500).reply('Done.').endStep().endTurn().take()
  return withHeader(text, {
    id,
    parentSession: 'the-parent',
    origin: 'subagent',
    createdAt: Date.UTC(2026, 0, 5, 9) + after,
  })
}

/** The files of an export, by path. */
export const family = (): Record<string, string> => ({
  'session.jsonl': parentLog(),
  'subagents/child-of-tests/session.jsonl': childLog('child-of-tests', 'Read the tests', 100),
  'subagents/child-of-manual/session.jsonl': childLog('child-of-manual', 'Read the manual', 2100),
})

/** Each is a day newer and 100 ms quicker than the last, with 110 tokens. Even ones are of one project. Only the 137th fails. */
export function manySessions(count: number): Record<string, string> {
  const file = (number: number) => {
    const call = { id: 'call', name: 'bash', arguments: { command: 'npm install' } }
    const log = new LogWriter()
      .wait(number * 86_400_000)
      .startTurn(`Task ${number}`)
      .startStep()
    log.reply('', [call], { inputTokens: 100, cacheReadTokens: 0, outputTokens: 10 }).wait((count + 1 - number) * 100)
    log
      .result(call, number === 137 ? 'read ECONNRESET' : 'Added 12 packages.', number === 137)
      .endStep()
      .endTurn()
    const header = {
      id: `session-${number}`,
      createdAt: Date.UTC(2026, 0, 5 + number, 9),
      cwd: number % 2 ? '/work/blog' : '/work/shop',
    }
    return [`${number}/session.jsonl`, withHeader(log.take(), header)]
  }
  return Object.fromEntries(Array.from({ length: count }, (_, place) => file(place + 1)))
}

/** A folder that lasts as long as the test. */
export function writeFolder(context: TestContext, files: Record<string, Content>): string {
  const folder = mkdtempSync(join(tmpdir(), 'sublane-'))
  context.after(() => rmSync(folder, { recursive: true }))
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
  return folder
}

/** Asserts that a table's foot has the totals of the shared `real/history`. */
export async function assertRealHistory(table: Table): Promise<void> {
  const totals = await Promise.all(['sessions', 'cost', 'calls'].map(name => table.total(name)))
  const byKind = await table.page.locator('[data-total=tokens]').getAttribute('title')
  const figures = [...totals, ...String(byKind).split('\n').slice(1)].map(text => text?.replace(/[≥~]/, ''))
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
