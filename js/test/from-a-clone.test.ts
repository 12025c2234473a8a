// What `make run` and `make install` do once the command is built.

import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { endWithTest } from '../../e2e/support/clean-up.js'
import { ask, environment, folder, until, version, write } from './command-host.js'

async function run(t, home) {
  // A group of its own, so that the command ends with the script.
  const script = spawn('scripts/run.sh', ['--no-open'], { env: { ...environment, HOME: home }, detached: true })
  endWithTest(t, script, () => process.kill(-script.pid))
  let printed = ''
  for (const stream of [script.stdout, script.stderr]) stream.on('data', piece => (printed += piece))
  await until(() => printed.includes('Ctrl+C'))
  const log = await ask(new URL(/is at (\S+)/.exec(printed)[1]), 'logs/0')
  return { printed, log: log.body }
}

test("make run opens the person's sessions, or else the sample", async t => {
  const empty = await run(t, join(folder, 'empty'))
  assert.match(empty.printed, /Opening the sample instead/)
  assert.equal(empty.log, readFileSync('src/page/sample.jsonl', 'utf8'))

  const own = readFileSync('fuzz/seeds/claude/run.jsonl', 'utf8')
  write('used/.claude/projects/shop/run.jsonl', own)
  assert.equal((await run(t, join(folder, 'used'))).log, own)
})

test('make install gives a command that runs anywhere, and says if it is not on the PATH', () => {
  const prefix = join(folder, "a person's tools")
  const install = PATH =>
    execFileSync('scripts/install.sh', [prefix], { env: { ...environment, PATH }, encoding: 'utf8' })
  assert.match(install(environment.PATH), /not on your PATH/)
  const PATH = `${prefix}/bin:${environment.PATH}`
  assert.doesNotMatch(install(PATH), /not on your PATH/)

  const sublane = (...parameters) =>
    execFileSync('sublane', parameters, {
      cwd: folder,
      env: { ...environment, PATH },
      encoding: 'utf8',
      maxBuffer: 1 << 26,
    })
  assert.equal(sublane('--version'), `${version}\n`)
  write('sample.jsonl', readFileSync('src/page/sample.jsonl'))
  assert.match(sublane('sample.jsonl', '--export', 'html'), /^<!doctype html>/i)
})
