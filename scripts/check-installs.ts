// Installs Sublane in each of four ways, outside the checkout, and opens a log in Chromium. Git installs take HEAD.

import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join, relative, resolve } from 'node:path'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { test, type TestContext } from 'node:test'
import { pathToFileURL } from 'node:url'
import { launch, openTab } from '../e2e/support/browser.js'
import { serve } from '../e2e/support/server.js'
import { readShared, withoutShared } from '../e2e/support/shared.js'
import { Viewer } from '../e2e/support/viewer.js'

const MOST_OUTPUT_BYTES = 64 << 20
const WASM_TARGET = 'wasm32-unknown-unknown'

const checkout = process.cwd()
const { version } = JSON.parse(readFileSync('package.json', 'utf8')) as { version: string }
const targetFolder = resolve(process.env.CARGO_TARGET_DIR ?? 'target')
const log = String(withoutShared ? readFileSync('src/page/sample.jsonl') : readShared('corpus/dsh/code-mode.jsonl'))
const logDescription = withoutShared ? `the sample, since ${withoutShared}` : 'a dsh log'
const subCallNames = log
  .split('\n')
  .filter(line => line.includes('"tool/code-dispatch-start"'))
  .map(line => (JSON.parse(line) as { data: { name: string } }).data.name)

// An install must not depend on the checkout's tools, or on a page that `make` was told is built.
const PATH = process.env.PATH?.split(delimiter)
  .filter(folder => !folder.startsWith(checkout))
  .join(delimiter)
const env = { ...process.env, PATH, CARGO_TARGET_DIR: targetFolder, MAKEFLAGS: undefined, DIST: undefined, LC_ALL: 'C' }

function run(cwd: string, command: string, ...parameters: string[]): string {
  return execFileSync(command, parameters, { cwd, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: MOST_OUTPUT_BYTES })
}

function temporaryFolder(t: TestContext, files: Record<string, string> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sublane-install-')))
  t.after(() => rmSync(folder, { recursive: true }))
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text)
  }
  return folder
}

function cloneAddress(t: TestContext): string {
  const repository = join(temporaryFolder(t), 'sublane.git')
  run(checkout, 'git', 'clone', '--bare', '--single-branch', '.', repository)
  return pathToFileURL(repository).href
}

async function checkLogIsShown(t: TestContext, address: string): Promise<void> {
  const browser = await launch()
  t.after(() => browser.close())
  const { page, problems } = await openTab(browser, new URL(address).origin)
  const viewer = new Viewer(page)
  await page.goto(address)
  await viewer.loaded()
  const cells = await viewer.cells()
  const shown = cells.filter(cell => cell.kind === 'subtool')
  const shownNames = shown.map(cell => cell.name)
  assert.deepEqual([shownNames, problems], [subCallNames, []])
  assert.ok(shown.some(cell => cell.timing === 'measured'))
  t.diagnostic(`saw ${shown.length} sub-calls of ${logDescription}`)
}

async function checkHostPage(t: TestContext, folder: string, body: string, script: string): Promise<void> {
  const server = await serve(folder)
  t.after(() => server.close())
  server.files.set(
    '/index.html',
    `<!doctype html><link rel="stylesheet" href="page.css"><script type="module" src="page.js"></script>${body}`,
  )
  server.files.set('/page.css', 'body > * { height: 800px }')
  server.files.set('/page.js', script)
  await checkLogIsShown(t, server.origin)
}

async function readAddress(stdout: Readable): Promise<string> {
  const lines = createInterface(stdout)[Symbol.asyncIterator]()
  const firstLine = await lines.next()
  const address = /http:\S+/.exec(String(firstLine.value))?.[0]
  if (!address) assert.fail('The command printed no address.')
  return address
}

/** Checks that the command and the element each show the log. */
async function checkPackage(t: TestContext, source: string): Promise<void> {
  const project = temporaryFolder(t, { 'package.json': '{}', 'session.jsonl': log })
  run(project, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', source)
  assert.equal(run(project, 'npx', '--offline', 'sublane', '--version'), `${version}\n`)

  const command = spawn('node_modules/.bin/sublane', ['--no-open', 'session.jsonl'], {
    cwd: project,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  t.after(() => command.kill())
  await checkLogIsShown(t, await readAddress(command.stdout))

  const projectRequire = createRequire(join(project, 'package.json'))
  const element = relative(project, projectRequire.resolve('sublane/element'))
  await checkHostPage(t, project, '<sublane-view src="session.jsonl"></sublane-view>', `import './${element}'`)
}

const HOST_SOURCE = `use leptos::prelude::*;
use sublane::{Session, Sublane};

fn main() {
    mount_to_body(|| {
        let session = Session::new();
        session.append(include_str!("session.jsonl")).unwrap();
        view! { <div><Sublane session /></div> }
    });
}
`

function hostManifest(source: string, patch: string): string {
  return `[package]
name = "sublane-host"
edition = "2024"

[dependencies]
leptos = { version = "0.8", features = ["csr"] }
sublane = { ${source} }

[profile.dev]
debug = false

${patch}
`
}

interface CargoMessage {
  target?: { name: string }
  filenames?: string[]
}

/** The text of the `.d` file that lists the sources from which cargo compiled the `sublane` crate. */
function readCompiledSources(cargoOutput: string): string {
  const lines = cargoOutput.trim().split('\n')
  const messages = lines.map(line => JSON.parse(line) as CargoMessage)
  const artifact = messages.find(message => message.target?.name === 'sublane')
  const libraryPath = artifact?.filenames?.[0] ?? ''
  return readFileSync(libraryPath.replace(/lib(sublane-\w+)\.\w+$/, '$1.d'), 'utf8')
}

/** `patch` is added to the host's manifest. */
async function checkCrate(t: TestContext, source: string, patch = ''): Promise<void> {
  const project = temporaryFolder(t, {
    'Cargo.toml': hostManifest(source, patch),
    'src/main.rs': HOST_SOURCE,
    'src/session.jsonl': log,
  })
  // The wasm-bindgen tool fits only the version that is locked.
  cpSync('Cargo.lock', join(project, 'Cargo.lock'))
  const output = run(project, 'cargo', 'build', '--target', WASM_TARGET, '--message-format', 'json-render-diagnostics')

  const compiledSources = readCompiledSources(output)
  assert.match(compiledSources, /src\/view\//)
  assert.doesNotMatch(compiledSources, /src\/page\//)

  const wasmPath = join(targetFolder, WASM_TARGET, 'debug/sublane-host.wasm')
  run(project, 'wasm-bindgen', '--target', 'web', '--out-dir', '.', wasmPath)
  await checkHostPage(t, project, '', "import start from './sublane-host.js'; await start()")
}

test('the npm tarball', t => checkPackage(t, resolve(`out/sublane-${version}.tgz`)))

test('npm from git', t => checkPackage(t, `git+${cloneAddress(t)}`))

test('the packaged crate', t => {
  const folder = temporaryFolder(t)
  const crates = ['sublane-core', 'sublane']
  const packageOptions = crates.flatMap(name => ['--package', name])
  // Building the host is the verification.
  run(checkout, 'cargo', 'package', ...packageOptions, '--no-verify', '--allow-dirty')
  for (const name of crates) {
    run(folder, 'tar', '-xzf', join(targetFolder, `package/${name}-${version}.crate`))
  }
  // The core is in no registry yet.
  const patch = `[patch.crates-io]\nsublane-core = { path = "${folder}/sublane-core-${version}" }`
  return checkCrate(t, `path = "${folder}/sublane-${version}"`, patch)
})

test('the crate from git', t => checkCrate(t, `git = "${cloneAddress(t)}"`))
