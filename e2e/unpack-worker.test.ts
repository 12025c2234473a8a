// A large zstd log is unpacked in a worker where one is allowed, and reads the same where none is.

import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { logFile } from '../bench/logs.js'
import { pageTest } from './support/page-test.js'

const NO_WORKERS = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'none'"

/** Counts the pieces of text that come from a worker. */
function countAnswers() {
  const { get } = Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'data')
  globalThis.answers = 0
  Object.defineProperty(MessageEvent.prototype, 'data', {
    get() {
      const data = get.call(this)
      if (data instanceof Uint8Array) globalThis.answers++
      return data
    },
  })
}

pageTest(
  'a damaged zstd log reads the same with a worker, and under a policy that forbids one',
  async ({ viewer, server }) => {
    const { page } = viewer
    const log = readFileSync(await logFile({ subCalls: 20_000, shape: 'many-turns' }, 'zstd'))
    log.fill(7, log.length - 400_000, log.length - 399_990)
    await page.addInitScript(countAnswers)
    const read = async () => {
      await viewer.visit()
      await viewer.open(log, 'session.jsonl.zstd')
      await viewer.warnings.locator('summary').click()
      return { text: await page.locator('body').innerText(), answers: await page.evaluate('answers') }
    }
    const withWorker = await read()
    server.files.set('/index.html', (_, response) => {
      response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': NO_WORKERS })
      response.end(readFileSync('dist/index.html'))
    })
    const alone = await read()
    assert.match(withWorker.text, /The zstd frame at byte \d+/)
    assert.equal(alone.text, withWorker.text)
    assert.deepEqual([withWorker.answers > 2, alone.answers], [true, 0])
  },
  { allow: /worker-src/ },
)
