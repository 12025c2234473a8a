// A host page for the element's tests: the tarball in out/, unpacked, and served under the strict policy.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { LogWriter } from '../../bench/log-writer.js'
import { launch, openTab } from '../../e2e/support/browser.js'
import { serve } from '../../e2e/support/server.js'
import { Viewer } from '../../e2e/support/viewer.js'

export const project = mkdtempSync(join(tmpdir(), 'sublane-element-'))
const installed = join(project, 'node_modules/sublane')
const { version } = JSON.parse(readFileSync('package.json', 'utf8'))
mkdirSync(installed, { recursive: true })
execFileSync('tar', ['-xzf', `out/sublane-${version}.tgz`, '-C', installed, '--strip-components=1'])

export const ELEMENT = '/node_modules/sublane/js/dist/element.js'
export const [server, browser] = await Promise.all([serve(project), launch()])
after(async () => {
  await browser.close()
  server.close()
  rmSync(project, { recursive: true })
})

/** Gives each page `heard`, the events that reached the window, and `memory`, the WebAssembly's. */
const PROBE = `
  window.heard = { load: [], error: [], select: [], 'need-older': [] }
  for (const name in heard) addEventListener('sublane-' + name, event => heard[name].push(event.detail))
  const { instantiate } = WebAssembly
  WebAssembly.instantiate = async (...given) => {
    const made = await instantiate(...given)
    window.memory = (made.instance ?? made).exports.memory
    return made
  }
  window.drawn = () => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))
`

export const pageOf = (body, head = `<script type="module" src="${ELEMENT}"></script>`) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title>${head}<body>${body}`

/** Fails for any console error, uncaught error or policy violation that `expected` does not match. */
export function hostTest(name, body, { origin = server.origin, expected = /$^/ } = {}) {
  test(name, async () => {
    const { page, problems } = await openTab(browser, origin)
    page.setDefaultTimeout(10_000)
    await page.addInitScript(PROBE)
    const visit = async (html = pageOf('<sublane-view id="view"></sublane-view>')) => {
      server.files.set('/index.html', html)
      await page.goto('/')
    }
    const heard = async (kind, count) => {
      await page.waitForFunction(([kind, count]) => globalThis.heard[kind].length >= count, [kind, count])
      return page.evaluate(kind => globalThis.heard[kind], kind)
    }
    try {
      await body({ page, viewer: new Viewer(page), visit, heard })
    } finally {
      await page.close()
      assert.deepEqual(
        problems.filter(problem => !expected.test(problem)),
        [],
      )
    }
  })
}

/** A log of plain turns, each with a prompt and a reply. */
export function turnsLog(count) {
  const log = new LogWriter()
  for (let turn = 1; turn <= count; turn++)
    log.startTurn(`Prompt ${turn}.`).startStep().wait(100).reply(`Reply ${turn}.`).endStep().endTurn()
  return log.take()
}

export function turnsSnapshot(count) {
  const text = text => [{ type: 'text', kind: 'text', text }]
  const nodes = Array.from({ length: count }, (_, place) => [
    { kind: 'user', seq: place * 2, time: 1000 + place * 100, content: text(`Prompt ${place + 1}.`) },
    {
      kind: 'assistant',
      seq: place * 2 + 1,
      time: 1050 + place * 100,
      turn: place + 1,
      step: 1,
      blocks: text(`Reply ${place + 1}.`),
    },
  ])
  return { nodes: nodes.flat() }
}

export const eventsOf = log =>
  log
    .trim()
    .split('\n')
    .map(line => JSON.parse(line))
