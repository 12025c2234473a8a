// Tests the tarball in out/, installed into a project of its own.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { after, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { runInNewContext } from 'node:vm'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'
import { generate, SHAPES } from '../../bench/generate.js'
import { launch, openTab } from '../../e2e/support/browser.js'
import { threeSubCalls } from '../../e2e/support/logs.js'
import { serve } from '../../e2e/support/server.js'

const project = mkdtempSync(join(tmpdir(), 'sublane-package-'))
after(() => rmSync(project, { recursive: true }))

const run = (command, ...parameters) => execFileSync(command, parameters, { cwd: project, encoding: 'utf8' })
function write(name, text) {
  writeFileSync(join(project, name), text)
  return join(project, name)
}

const { version } = JSON.parse(readFileSync('package.json', 'utf8'))
write('package.json', '{"type": "module"}')
run('npm', 'install', '--offline', '--no-audit', '--no-fund', resolve(`out/sublane-${version}.tgz`))
const { analyze } = await import(pathToFileURL(write('entry.js', "export * from 'sublane'")).href)

const log = threeSubCalls()
const bytes = new TextEncoder().encode(log)
const durationsProgram = `analyze(${JSON.stringify(log)}).then(report => report.lanes.map(lane => lane.durationMs).join())`

test('a log gives its rows, lanes and counts', async () => {
  const { rows, lanes, summary, warnings } = await analyze(log)
  assert.deepEqual(
    rows.map(row => row.kind),
    ['user', 'tool', 'subtool', 'subtool', 'subtool', 'message'],
  )
  assert.deepEqual(
    lanes.map(lane => [lane.name, lane.durationMs]),
    [
      ['bash', 800],
      ['read', 800],
      ['grep', 800],
    ],
  )
  assert.deepEqual([summary.turns, summary.steps, summary.calls, summary.subCalls], [1, 2, 1, 3])
  assert.deepEqual(warnings, [])
})

test('every kind of input gives the same report', async () => {
  const padded = new Uint8Array([1, 2, ...bytes, 3])
  const inputs = {
    bytes,
    buffer: bytes.buffer,
    'part of a buffer': new DataView(padded.buffer, 2, bytes.length),
    'buffer of another realm': runInNewContext('Uint8Array.from(bytes).buffer', { bytes }),
    blob: new Blob([log]),
    file: new File([log], 'session.jsonl'),
    gzip: gzipSync(log),
  }
  const expected = await analyze(log)
  for (const [name, input] of Object.entries(inputs)) assert.deepEqual(await analyze(input), expected, name)
})

test('codeDispatches may be a Map or an object', async () => {
  const call = (callId, name) => ({ callId, name, argsRaw: '{}', turn: 1, step: 1, time: 1000 })
  const dispatches = { parent: [call('child', 'grep')] }
  for (const codeDispatches of [dispatches, new Map(Object.entries(dispatches))]) {
    const { lanes } = await analyze({ nodes: [], runningCalls: [call('parent', 'run_code')], codeDispatches })
    assert.deepEqual(
      lanes.map(lane => [lane.name, lane.timing, lane.durationMs]),
      [['grep', 'running', null]],
    )
  }
})

test('bad input rejects with an Error that names the cause, and the next call works', async () => {
  const circular = { nodes: [] }
  circular.nodes.push(circular)
  const cases = [
    ['', /empty/i],
    [Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'), /picture|image/i],
    [{ name: 'something else' }, /JSON/],
    [undefined, /got Undefined/],
    [Promise.resolve(log), /got Promise/],
    [circular, /circular/],
  ]
  for (const [input, message] of cases) {
    await assert.rejects(analyze(input), error => error instanceof Error && message.test(error.message))
  }
  assert.equal((await analyze(log)).lanes.length, 3)
})

test('generated logs are read with no warning', async () => {
  for (const shape of SHAPES) {
    const { summary, lanes, warnings } = await analyze(new Blob([...generate({ subCalls: 1000, shape })]))
    assert.deepEqual([summary.subCalls, warnings], [1000, []])
    assert.ok(lanes.some(lane => lane.atMost) && lanes.some(lane => lane.isError))
  }
})

test('the types describe a real report, field for field', async () => {
  const twice = log.replaceAll('"read"', '"bash"').replaceAll('{"n":2}', '{"n":1}')
  const report = await analyze(`${twice}not JSON\n`)
  assert.ok(report.warnings.length > 0 && report.summary.repeated.length > 0)
  write(
    'typed.ts',
    `import { analyze, type Report } from 'sublane'
    export const written: Report = ${JSON.stringify(report)}
    export const read: Report = await analyze({ nodes: [], codeDispatches: new Map() })
    // @ts-expect-error
    await analyze(1)`,
  )
  const options = ['--noEmit', '--strict', '--skipDefaultLibCheck', '--module', 'nodenext', '--target', 'es2022']
  assert.equal(run(resolve('node_modules/.bin/tsc'), ...options, 'typed.ts'), '')
})

test('it works in plain Node, and from a bundle', async () => {
  const entry = write('main.js', `import { analyze } from 'sublane'; console.log(await ${durationsProgram})`)
  const outfile = join(project, 'bundle.js')
  await build({ entryPoints: [entry], outfile, bundle: true, minify: true, format: 'esm' })
  for (const program of [entry, outfile]) assert.equal(run(process.execPath, program), '800,800,800\n')
})

test('it works in plain HTML under a strict content policy', async t => {
  const server = await serve(project)
  t.after(() => server.close())
  const browser = await launch()
  t.after(() => browser.close())
  server.files.set('/index.html', '<!doctype html><output></output><script type="module" src="page.js"></script>')
  server.files.set(
    '/page.js',
    `import { analyze } from './node_modules/sublane/js/dist/index.js'
    document.querySelector('output').textContent = await ${durationsProgram}`,
  )
  const { page, problems } = await openTab(browser, server.origin)
  await page.goto('/')
  assert.equal(await page.locator('output:not(:empty)').textContent(), '800,800,800')
  assert.deepEqual(problems, [])
})
