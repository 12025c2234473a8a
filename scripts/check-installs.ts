// Installs Sublane in each of four ways, outside the checkout, and sees a log in Chromium. The git ways take HEAD.

import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join, relative, resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { test, type TestContext } from 'node:test'
import { pathToFileURL } from 'node:url'
import { launch, openTab } from '../e2e/support/browser.js'
import { serve } from '../e2e/support/server.js'
import { readShared, withoutShared } from '../e2e/support/shared.js'
import { Viewer } from '../e2e/support/viewer.js'

const checkout = process.cwd()
const { version } = JSON.parse(readFileSync('package.json', 'utf8')) as { version: string }
const target = resolve(process.env.CARGO_TARGET_DIR ?? 'target')
const log = String(withoutShared ? readFileSync('src/page/sample.jsonl') : readShared('corpus/dsh/code-mode.jsonl'))
const subCallNames = log
  .split('\n')
  .filter(line => line.includes('"tool/code-dispatch-start"'))
  .map(line => (JSON.parse(line) as { data: { name: string } }).data.name)

// An install must not lean on the checkout's tools, or on a page that `make` was told is built.
const PATH = process.env.PATH?.split(delimiter)
  .filter(folder => !folder.startsWith(checkout))
  .join(delimiter)
const env = { ...process.env, PATH, CARGO_TARGET_DIR: target, MAKEFLAGS: undefined, DIST: undefined, LC_ALL: 'C' }

const run = (cwd: string, command: string, ...parameters: string[]) =>
  execFileSync(command, parameters, { cwd, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 64 << 20 })

function scratch(t: TestContext, files: Record<string, string> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sublane-install-')))
  t.after(() => rmSync(folder, { recursive: true }))
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text)
  }
  return folder
}

function gitAddress(t: TestContext): string {
  const repository = join(scratch(t), 'sublane.git')
  run(checkout, 'git', 'clone', '--bare', '--single-branch', '.', repository)
  return pathToFileURL(repository).href
}

async function seeLog(t: TestContext, address: string): Promise<void> {
  const browser = await launch()
  t.after(() => browser.close())
  const { page, problems } = await openTab(browser, new URL(address).origin)
  const viewer = new Viewer(page)
  await page.goto(address)
  await viewer.loaded()
  const shown = (await viewer.cells()).filter(cell => cell.kind === 'subtool')
  assert.deepEqual([shown.map(cell => cell.name), problems], [subCallNames, []])
  assert.ok(shown.some(cell => cell.timing === 'measured'))
  t.diagnostic(`saw ${shown.length} sub-calls of ${withoutShared ? `the sample, since ${withoutShared}` : 'a dsh log'}`)
}

async function seeLogInPage(t: TestContext, folder: string, body: string, script: string): Promise<void> {
  const server = await serve(folder)
  t.after(() => server.close())
  server.files.set(
    '/index.html',
    `<!doctype html><link rel="stylesheet" href="page.css"><script type="module" src="page.js"></script>${body}`,
  )
  server.files.set('/page.css', 'body > * { height: 800px }').set('/page.js', script)
  await seeLog(t, server.origin)
}

/** Sees the log through the command, and through the element. */
async function checkPackage(t: TestContext, source: string): Promise<void> {
  const project = scratch(t, { 'package.json': '{}', 'session.jsonl': log })
  run(project, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', source)
  assert.equal(run(project, 'npx', '--offline', 'sublane', '--version'), `${version}\n`)

  const command = spawn('node_modules/.bin/sublane', ['--no-open', 'session.jsonl'], {
    cwd: project,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  t.after(() => command.kill())
  const firstLine = await createInterface(command.stdout)[Symbol.asyncIterator]().next()
  await seeLog(t, /http:\S+/.exec(String(firstLine.value))?.[0] ?? assert.fail('The command printed no address.'))

  const element = relative(project, createRequire(join(project, 'package.json')).resolve('sublane/element'))
  await seeLogInPage(t, project, '<sublane-view src="session.jsonl"></sublane-view>', `import './${element}'`)
}

const HOST = `use leptos::prelude::*;
use sublane::{Session, Sublane};

fn main() {
    mount_to_body(|| {
        let session = Session::new();
        session.append(include_str!("session.jsonl")).unwrap();
        view! { <div><Sublane session /></div> }
    });
}
`

interface Artifact {
  target?: { name: string }
  filenames?: string[]
}

/** `patch` is added to the host's manifest. */
async function checkCrate(t: TestContext, source: string, patch = ''): Promise<void> {
  const manifest = `[package]
name = "sublane-host"
edition = "2024"

[dependencies]
leptos = { version = "0.8", features = ["csr"] }
sublane = { ${source} }

[profile.dev]
debug = false

${patch}
`
  const project = scratch(t, { 'Cargo.toml': manifest, 'src/main.rs': HOST, 'src/session.jsonl': log })
  // The wasm-bindgen tool fits only the version that is locked.
  cpSync('Cargo.lock', join(project, 'Cargo.lock'))
  const messages = run(
    project,
    'cargo',
    'build',
    '--target',
    'wasm32-unknown-unknown',
    '--message-format',
    'json-render-diagnostics',
  )

  const artifacts = messages
    .trim()
    .split('\n')
    .map(line => JSON.parse(line) as Artifact)
  const library = artifacts.find(artifact => artifact.target?.name === 'sublane')?.filenames?.[0] ?? ''
  const compiledFiles = readFileSync(library.replace(/lib(sublane-\w+)\.\w+$/, '$1.d'), 'utf8')
  assert.match(compiledFiles, /src\/view\//)
  assert.doesNotMatch(compiledFiles, /src\/page\//)

  run(
    project,
    'wasm-bindgen',
    '--target',
    'web',
    '--out-dir',
    '.',
    join(target, 'wasm32-unknown-unknown/debug/sublane-host.wasm'),
  )
  await seeLogInPage(t, project, '', "import start from './sublane-host.js'; await start()")
}

test('the npm tarball', t => checkPackage(t, resolve(`out/sublane-${version}.tgz`)))

test('npm from git', t => checkPackage(t, `git+${gitAddress(t)}`))

test('the packaged crate', t => {
  const folder = scratch(t)
  // Building the host is the verification.
  const crates = ['sublane-core', 'sublane']
  run(checkout, 'cargo', 'package', ...crates.flatMap(name => ['--package', name]), '--no-verify', '--allow-dirty')
  for (const name of crates) run(folder, 'tar', '-xzf', join(target, `package/${name}-${version}.crate`))
  // The core is in no registry yet.
  const patch = `[patch.crates-io]\nsublane-core = { path = "${folder}/sublane-core-${version}" }`
  return checkCrate(t, `path = "${folder}/sublane-${version}"`, patch)
})

test('the crate from git', t => checkCrate(t, `git = "${gitAddress(t)}"`))
