// Runs the snippets of docs/embedding.md. Those in Rust are the crate's doc tests.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { test } from 'node:test'
import { build } from 'esbuild'
import { threeSubCalls } from '../../e2e/support/logs.js'
import { ELEMENT, hostTest, pageOf, project, server, turnsLog } from './element-host.js'

const text = readFileSync('docs/embedding.md', 'utf8')
const snippets = text
  .split(/^#+ /m)
  .flatMap(section =>
    [...section.matchAll(/^```(\S*)\n(.*?)^```/gms)].map(([, language, code]) => ({
      name: `${section.split('\n')[0]} (${language})`,
      language,
      code,
    })),
  )
  .filter(({ language }) => !language.startsWith('rust'))

const history = turnsLog(2)
const cut = history.lastIndexOf('{"type":"turn/start"')
const stream = threeSubCalls()
  .trim()
  .split('\n')
  .map(line => `data: ${line}\n\n`)
  .join('')
server.files.set('/run.jsonl', threeSubCalls())
server.files.set('/history/older', history.slice(0, cut))
server.files.set('/history/newest', history.slice(cut))
server.files.set('/events', (_, response) =>
  response.writeHead(200, { 'content-type': 'text/event-stream' }).write(stream),
)

const durationOf =
  index =>
  async ({ viewer }) =>
    viewer.cell(index).getAttribute('data-duration-ms')
const title = async ({ page }) =>
  (await page.waitForFunction(() => document.title !== 'Host' && document.title)).jsonValue()

/** For each snippet, what to look at and what must be seen. */
const OUTCOMES = {
  'The two views (ts)': [
    async host => [await durationOf(2)(host), await host.page.locator('[data-subspan] title').textContent()],
    ['800', 'bash · 0.80s'],
  ],
  'The element (html)': [
    ({ page, heard }) => heard('load', 1).then(() => page.getByRole('tab', { selected: true }).textContent()),
    'Waterfall',
  ],
  'Attributes and properties (ts)': [durationOf(5), '800'],
  'Exporting (ts)': [title, '9 events'],
  'Events (ts)': [title, /\/\/ (tab: .*)/.exec(text)[1]],
  'Selecting (ts)': [({ page }) => page.locator('[aria-selected=true][data-index]').getAttribute('data-index'), '4'],
  'Snapshots (ts)': [
    async host => [await durationOf(3)(host), await host.viewer.cell(4).getAttribute('data-timing')],
    ['300', 'running'],
  ],
  'Live events (ts)': [({ viewer }) => viewer.cell(6).getAttribute('data-kind'), 'message'],
  'True times (ts)': [durationOf(1), '50'],
  'Older history (ts)': [
    async ({ viewer }) => {
      const older = viewer.button('Load older')
      await older.click()
      await older.waitFor({ state: 'detached' })
      return viewer.numbers()
    },
    [1, 2, 3, 4],
  ],
  'Size and colours (css)': [
    ({ page }) =>
      page
        .locator('.sublane:visible')
        .evaluate(root => ['height', 'backgroundColor', 'fontFamily'].map(name => getComputedStyle(root)[name])),
    ['300px', 'rgb(255, 253, 247)', 'Georgia, serif'],
  ],
  'analyze (ts)': [title, '3 sub-calls: bash 800, read 800, grep 800'],
}

writeFileSync(join(project, 'package.json'), '{"type": "module"}')
const programs = snippets
  .filter(({ language }) => language === 'ts')
  .map((snippet, place) => {
    snippet.path = `snippet-${place}`
    writeFileSync(join(project, `${snippet.path}.ts`), snippet.code)
    return join(project, `${snippet.path}.ts`)
  })
await build({ entryPoints: programs, outdir: project, bundle: true, splitting: true, format: 'esm' })

test('every snippet has an outcome to check', () =>
  assert.deepEqual(
    snippets.map(({ name }) => name),
    Object.keys(OUTCOMES),
  ))

test("the snippets agree with the package's types", () => {
  const options = ['--noEmit', '--strict', '--target', 'es2022', '--module', 'nodenext']
  const { status, stdout } = spawnSync(resolve('node_modules/.bin/tsc'), [...options, ...programs], {
    cwd: project,
    encoding: 'utf8',
  })
  assert.deepEqual([stdout, status], ['', 0])
})

test('every CSS property is documented', () => {
  const properties = text => [...new Set(text.match(/--sublane-[a-z-]+/g))].sort()
  assert.deepEqual(properties(text), properties(readFileSync('style/theme.css', 'utf8')))
})

for (const { name, language, code, path } of snippets) {
  hostTest(name, async host => {
    server.files.set('/snippet.css', code)
    const head = {
      html: code,
      ts: `<script type="module" src="/${path}.js"></script>`,
      css: `<link rel="stylesheet" href="/snippet.css"><script type="module" src="${ELEMENT}"></script><sublane-view></sublane-view>`,
    }
    await host.visit(pageOf('', head[language]))
    const [look, expected] = OUTCOMES[name]
    assert.deepEqual(await look(host), expected)
    assert.equal((await host.heard('error', 0)).length, name === 'Events (ts)' ? 1 : 0)
  })
}
