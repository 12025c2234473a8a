import { cutFields } from '../../harness/cut.js'
import type { Agent } from '../../harness/scenario.js'
import { installed, type Stage } from '../../harness/stage.js'
import { ROOT } from '../../truth.js'
import { protocol } from '../claude-code/protocol.js'
import { scenarios } from './scenarios.js'

// The package's launcher is put in place by an install script, so the binary is run from where npm left it.
export const command = () => installed(`agents/node_modules/opencode-${process.platform}-${process.arch}/bin/opencode`)
const LOGS = 'exports'
const OFFLINE = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD', 'SHARE']

export function variables({ model: { url } }: Stage, permission: string | object = 'allow'): Record<string, string> {
  const config = {
    model: 'anthropic/scripted',
    enabled_providers: ['anthropic'],
    provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: 'mock' }, models: { scripted: {} } } },
    mcp: { lab: { type: 'remote', url: `${url}/mcp`, oauth: false } },
    permission,
  }
  return {
    ...Object.fromEntries(OFFLINE.map(feature => [`OPENCODE_DISABLE_${feature}`, 'true'])),
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
    // It installs its plugin kit as it starts.
    npm_config_offline: 'true',
    npm_config_registry: url,
  }
}

async function run(stage: Stage, prompt: string, resume: boolean): Promise<void> {
  const { stdin } = stage.start(
    command(),
    ['run', '--format', 'json', ...(resume ? ['--continue'] : [])],
    variables(stage),
  )
  await stage.converse(prompt, text => stdin.end(text))
  await stage.untilExit()
  await stage.stop()
}

/** Exports a session and its subagents', each on one line. */
export function exportSession(stage: Stage, id: string, name: string): void {
  const text = JSON.stringify(JSON.parse(stage.print(command(), ['export', id], variables(stage))))
  stage.write(`${LOGS}/${name}.jsonl`, text)
  for (const [child] of text.matchAll(/(?<="sessionId":")\w+/g)) exportSession(stage, child, child)
}

/** OpenCode, read from `opencode export`. */
export const openCode: Agent = {
  name: 'opencode',
  protocol,
  scenarios,
  toleranceMs: 150,
  subagents: 'children',
  countsAfterCalls: true,
  // It tries again after a server's error, and keeps no trace of that.
  logsFailure: ({ status }) => status < 500,
  logs: LOGS,
  isSubagent: path => !path.startsWith(ROOT),
  version: stage => stage.version(command(), variables(stage)),
  cut: record => cutFields(record, ['responseHeaders', 'url']),

  async run(stage, prompt, resume) {
    await run(stage, prompt, resume)
    const id = /(?<="sessionID":")\w+/.exec(stage.output)?.[0]
    if (!id) throw new Error(`OpenCode began no session. It printed:\n${stage.output.slice(-2000)}`)
    exportSession(stage, id, ROOT)
  },
}

/** OpenCode, read from what `opencode run --format json` prints. */
export const openCodeRun: Agent = {
  ...openCode,
  name: 'opencode-run',
  scenarios: scenarios.filter(({ name }) => ['parallel', 'timeout', 'failed-request'].includes(name)),
  omitsPrompts: true,

  async run(stage, prompt, resume) {
    await run(stage, prompt, resume)
    stage.write(
      `${LOGS}/${ROOT}.jsonl`,
      stage.output
        .split('\n')
        .filter(line => line.startsWith('{'))
        .join('\n'),
    )
  },
}
