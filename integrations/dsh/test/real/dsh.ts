// A real dsh with a home of its own, which talks only to the mock model.

import { type ChildProcess, execFileSync, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export class Dsh {
  readonly root = mkdtempSync(join(tmpdir(), 'sublane-dsh-'))
  readonly home = join(this.root, 'home')
  readonly project = join(this.root, 'project')
  url = ''
  #command: string
  #options: { cwd: string; env: NodeJS.ProcessEnv }
  #process: ChildProcess | undefined

  constructor(modelUrl: string) {
    if (!process.env.SUBLANE_CACHE) throw new Error('Run this test with `make test-dsh`, which installs dsh.')
    const installed = join(process.env.SUBLANE_CACHE, 'dsh')
    this.#command = join(installed, 'host/node_modules/.bin/dsh')
    // Nothing is inherited, so neither a real key nor a person's settings can reach it.
    const env = {
      PATH: join(installed, 'node/bin') + delimiter + process.env.PATH,
      HOME: this.root,
      DSH_HOME: this.home,
      DSH_TELEMETRY_DISABLED: '1',
      DSH_TOOLS_MODE: 'both',
      DEEPSEEK_BASE_URL: modelUrl,
      DEEPSEEK_API_KEY: 'mock',
      NODE_OPTIONS: '--max-old-space-size=1024',
      npm_config_offline: 'true',
      npm_config_update_notifier: 'false',
    }
    this.#options = { cwd: this.project, env }
    for (const folder of [this.home, this.project]) mkdirSync(folder)
    const patch = [
      { id: 'web-search-deepseek', disabled: true },
      { insert: [{ id: 'nap', name: fileURLToPath(new URL('nap.ts', import.meta.url)) }] },
    ]
    writeFileSync(join(this.home, 'cordis.patch.yml'), JSON.stringify(patch))
  }

  plugin(verb: 'add' | 'remove', target: string): void {
    execFileSync(this.#command, ['plugin', '--profile', 'web', verb, target], { ...this.#options, stdio: 'pipe' })
  }

  /** A second start takes the same port, so that the browser keeps what it stored. */
  async start(): Promise<void> {
    const port = this.url ? new URL(this.url).port : '0'
    const child = (this.#process = spawn(this.#command, ['web', '--no-open', '--port', port], this.#options))
    let output = ''
    this.url = await new Promise((resolve, reject) => {
      const read = (chunk: Buffer) => {
        const url = /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec((output += chunk))
        if (url) resolve(url[0])
      }
      child.stdout.on('data', read)
      child.stderr.on('data', read)
      child.on('error', reject).on('exit', () => reject(new Error(`dsh ended:\n${output}`)))
    })
  }

  async stop(): Promise<void> {
    if (this.#process?.kill()) await once(this.#process, 'exit')
  }

  async remove(): Promise<void> {
    await this.stop()
    rmSync(this.root, { recursive: true, force: true })
  }

  async call(method: string, payload: object): Promise<unknown> {
    const body = JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload })
    const response = await fetch(`${this.url}/api/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    })
    const { result } = await response.json()
    if (!result.ok) throw new Error(`${method} failed: ${result.error.message}`)
    return result.value
  }
}
