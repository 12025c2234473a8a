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
  log.startTurn(`${MARKUP} ${MARKER}`).startStep().wait(300).reply('', [first])
  log.wait(10).startSubCall(first, read).wait(100).startSubCall(first, grep)
  log.wait(200).settleSubCall(first, read, MARKER).wait(400).settleSubCall(first, grep, `${MARKER} ${MARKUP}`, true)
  log.wait(10).result(first, MARKER).endStep().startStep().wait(200).reply(`${MARKER} done`).endStep().endTurn()
  log.wait(1000).startTurn(`${MARKER} again`).startStep().wait(100).reply(`${MARKER} ${MARKUP}`, [second])
  return log.wait(10).startSubCall(second, bash).take()
}

/** The text of a report, and all that it holds in base64 decoded. */
export function decodedReport(html: string): string {
  return [html, ...html.split(/["<>,]/).map(piece => Buffer.from(piece, 'base64').toString('latin1'))].join('\n')
}

/** Opens a report with the network off. `check` fails if it asked for anything but itself, or anything went wrong. */
export async function openReport(
  context: TestContext,
  browser: Browser,
  path: string,
): Promise<{ report: Viewer; check(): void }> {
  const address = pathToFileURL(path).href
  const { page, problems } = await openTab(browser, address, { offline: true })
  context.after(() => page.close())
  const check = () =>
    assert.deepEqual(
      problems.map(problem => problem.slice(0, 300)),
      [`request: ${address}`],
    )
  await page.goto(address)
  const report = new Viewer(page)
  await report.loaded().catch((error: unknown) => {
    check()
    throw error
  })
  return { report, check }
}
