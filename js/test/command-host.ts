// Runs the built command as a process of its own, in a home that lasts as long as the tests.

import assert from 'node:assert/strict'
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { after } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { endWithTest } from '../../e2e/support/clean-up.js'
import { writeFolder } from '../../e2e/support/sessions.js'

export const { bin, version } = JSON.parse(readFileSync('package.json', 'utf8'))
export const command = resolve(bin.sublane)
export const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sublane-command-')))
export const environment = { PATH: process.env.PATH, HOME: folder, LANG: 'en_US.UTF-8', TZ: 'UTC' }
after(() => rmSync(folder, { recursive: true }))

export function write(name, content, day = 1) {
  const path = join(folder, name)
  const date = new Date(Date.UTC(2026, 2, day, 9, 30))
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
  utimesSync(path, date, date)
  return path
}

export const run = (parameters, variables = {}) =>
  spawnSync(process.execPath, [command, ...parameters], {
    env: { ...environment, ...variables },
    encoding: 'utf8',
    timeout: 60_000,
  })

export async function until(check) {
  for (let tries = 0; !(await check()); tries++) {
    assert.ok(tries < 1200, `Never true: ${check}`)
    await setTimeout(25)
  }
}

export async function start(t, parameters, variables = {}) {
  const child = spawn(process.execPath, [command, ...parameters], { env: { ...environment, ...variables } })
  endWithTest(t, child)
  const printed = { stdout: '', stderr: '' }
  for (const name of Object.keys(printed)) child[name].setEncoding('utf8').on('data', piece => (printed[name] += piece))
  await until(() => printed.stdout.includes('Ctrl+C') || child.exitCode !== null)
  assert.equal(child.exitCode, null, printed.stderr)
  return { printed, root: new URL(/is at (\S+)/.exec(printed.stdout)[1]) }
}

/** Sends the path as it is written, which `fetch` would tidy. */
export async function ask(root, path, headers = {}, method = 'GET') {
  const sent = request({
    host: root.hostname,
    port: root.port,
    path: path.startsWith('/') ? path : root.pathname + path,
    headers,
    method,
    // A kept connection can be closed by the server while a test blocks.
    agent: false,
  })
  const [response] = await once(sent.end(), 'response')
  return { status: response.statusCode, headers: response.headers, body: String(await buffer(response)) }
}

/** Writes files into a folder, and runs the command there, with that folder as its home. */
export function inFolder(context, files) {
  const folder = writeFolder(context, files)
  const options = { cwd: folder, env: { ...environment, HOME: folder }, encoding: 'utf8', maxBuffer: 1 << 28 }
  const run = (line, more = {}) => spawnSync(process.execPath, [command, ...line.split(' ')], { ...options, ...more })
  return { folder, options, run }
}
