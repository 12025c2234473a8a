// Logs for the tests of exports, and a way to open a report from disk.

import assert from 'node:assert/strict'
import type { TestContext } from 'node:test'
import { pathToFileURL } from 'node:url'
import type { Browser } from 'playwright-core'
import { LogWriter } from '../../bench/log-writer.js'
import { openTab } from './browser.js'
import { Viewer } from './viewer.js'

export const MARKER = 'zq7marker'
export const MARKUP = '</script></text><img src=x onerror=alert(1)> & ]]> <!--'

const LONGEST_PROBLEM = 300

/** Two turns, with the marker in every text but the tool names. Cells 3 and 4 overlap, and cell 9 is still running. */
export function markedLog(): string {
  const call = (id: string, name: string) => ({
    id: `${MARKER}-${id}`,
    name,
    arguments: { description: `${MARKUP} ${MARKER} ${id}` },
  })
  const first = call('a', 'run_code')
  const read = call('b', 'read')
  const grep = call('c', 'grep')
  const second = call('d', 'run_code')
  const bash = call('e', 'bash')
  const log = new LogWriter().event('session/title', { title: `${MARKER} title` })

  log.startTurn(`${MARKUP} ${MARKER}`)
  log.startStep().wait(300).reply('', [first])
  log.wait(10).startSubCall(first, read)
  log.wait(100).startSubCall(first, grep)
  log.wait(200).settleSubCall(first, read, MARKER)
  log.wait(400).settleSubCall(first, grep, `${MARKER} ${MARKUP}`, true)
  log.wait(10).result(first, MARKER).endStep()
  log.startStep().wait(200).reply(`${MARKER} done`).endStep()
  log.endTurn()

  log.wait(1000).startTurn(`${MARKER} again`)
  log.startStep().wait(100).reply(`${MARKER} ${MARKUP}`, [second])
  log.wait(10).startSubCall(second, bash)
  return log.take()
}

/** The text of a report, and all that it holds in base64 decoded. */
export function decodedReport(html: string): string {
  const pieces = html.split(/["<>,]/)
  const decoded = pieces.map(piece => Buffer.from(piece, 'base64').toString('latin1'))
  return [html, ...decoded].join('\n')
}

/** Opens a report with the network off. `check` fails if the report asked for anything but itself, or anything went wrong. */
export async function openReport(
  context: TestContext,
  browser: Browser,
  path: string,
): Promise<{ report: Viewer; check(): void }> {
  const address = pathToFileURL(path).href
  const { page, problems } = await openTab(browser, address, { offline: true })
  context.after(() => page.close())
  const check = () => {
    const shortened = problems.map(problem => problem.slice(0, LONGEST_PROBLEM))
    assert.deepEqual(shortened, [`request: ${address}`])
  }
  await page.goto(address)
  const report = new Viewer(page)
  try {
    await report.loaded()
  } catch (error) {
    check()
    throw error
  }
  return { report, check }
}
