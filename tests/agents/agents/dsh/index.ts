import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { buildSync } from 'esbuild'
import { cutFields } from '../../harness/cut.js'
import type { Agent } from '../../harness/scenario.js'
import { installed, type Stage } from '../../harness/stage.js'
import { protocol } from './protocol.js'
import { scenarios } from './scenarios.js'

const LOGS = '.dsh/sessions'
const ADDRESS = /http:\/\/127\.0\.0\.1:\d+(?=\D)/
const command = () => installed('dsh/host/node_modules/.bin/dsh')
const path = () => ({ PATH: installed('dsh/node/bin') })
const sessions = new WeakMap<Stage, string>()

async function call<Value>(stage: Stage, method: string, payload: object): Promise<Value> {
  const body = JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload })
  const response = await fetch(`${ADDRESS.exec(stage.output)?.[0]}/api/${method}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  })
  const { result } = await response.json()
  if (!result.ok) throw new Error(`${method} failed: ${result.error.message}`)
  return result.value
}

async function start(stage: Stage): Promise<void> {
  const outfile = join(stage.home, 'lab.mjs')
  buildSync({
    entryPoints: [fileURLToPath(new URL('plugin.ts', import.meta.url))],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
  })
  const plugin = { id: 'lab', name: outfile, config: { hookMs: stage.scenario.hookMs } }
  const patch = [
    { id: 'web-search-deepseek', disabled: true },
    { id: 'session-persistence-jsonl', config: { root: join(stage.home, LOGS), compression: 'none' } },
    { insert: [plugin] },
  ]
  stage.write('.dsh/cordis.patch.yml', JSON.stringify(patch))
  stage.start(command(), ['web', '--no-open', '--port', '0'], {
    ...path(),
    TMPDIR: stage.home,
    DSH_TELEMETRY_DISABLED: '1',
    DSH_TOOLS_MODE: 'both',
    // Few containers can nest its sandbox. The only commands are the scenario's.
    DSH_PERMISSION_MODE: 'danger-full-access',
    DEEPSEEK_BASE_URL: stage.model.url,
    DEEPSEEK_API_KEY: 'mock',
    NODE_OPTIONS: '--max-old-space-size=1024',
    npm_config_offline: 'true',
  })
  await stage.until(() => ADDRESS.test(stage.output))
  if (!stage.alive) throw new Error(`dsh did not start:\n${stage.output}`)
}

export const dsh: Agent = {
  name: 'dsh',
  protocol,
  scenarios,
  toleranceMs: 150,
  exact: { request: () => true, call: ({ held, hooked }) => !held && !hooked },
  usesDefaultModel: true,
  hooksInCalls: true,
  subagents: 'children',
  logsFailure: () => true,
  logs: LOGS,
  isSubagent: (_path, header) => header.origin === 'subagent',
  version: stage => stage.version(command(), path()),

  async run(stage, prompt, resume) {
    await start(stage)
    if (!resume) {
      const { workspace } = await call<{ workspace: { workspaceId: string } }>(stage, 'workspace.create', {
        path: stage.project,
      })
      const { workspaceId } = workspace
      const { sessionId } = await call<{ sessionId: string }>(stage, 'session.create', { workspaceId })
      sessions.set(stage, sessionId)
    }
    await stage.converse(prompt, (text, midTurn) =>
      call(stage, 'session.prompt', {
        sessionId: sessions.get(stage),
        mode: midTurn ? 'steer' : 'queue',
        content: [{ type: 'text', text }],
      }),
    )
    await stage.until(() => stage.model.finished)
    // It is a server, and never ends by itself. Its work is over when each turn's end is on the disk.
    await stage.until(() =>
      stage.readLogs(LOGS).every(({ text }) => text.lastIndexOf('"turn/end"') > text.lastIndexOf('"turn/start"')),
    )
  },

  cut(record) {
    if (record.type === 'request/header' || record.type === 'session/title-llm-request')
      cutFields(record, ['system', 'tools', 'messages'])
    const { source } = (record.data ?? {}) as { source?: { plugin?: string } }
    if (source?.plugin === '@deepseek-ai/dsh-system-prompt') cutFields(record, ['text'])
  },
}
