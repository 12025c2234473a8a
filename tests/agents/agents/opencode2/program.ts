// OpenCode 2's program and its settings.

import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { installed, type Stage } from '../../harness/stage.js'
import { asksApproval } from '../terminal-scenarios.js'

// Both OpenCodes name their launcher `opencode`, so the binary is run from its own package.
export const command = () =>
  installed(`agents/node_modules/@opencode/cli-${process.platform}-${process.arch}/bin/opencode`)

const OFFLINE = ['AUTOUPDATE', 'MODELS_FETCH', 'FREE_MODELS']
const LIMIT_MS = 60_000

export function variables({ home, scenario, model: { url } }: Stage): Record<string, string> {
  const server = { type: 'remote', url: `${url}/mcp`, oauth: false }
  const config = {
    model: 'anthropic/scripted',
    enabled_providers: ['anthropic'],
    provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: 'mock' }, models: { scripted: {} } } },
    // A server's tools are offered either to programs or to the model, so the one server has two names.
    mcp: { lab: server, direct: { ...server, codemode: false } },
    permission: asksApproval(scenario) ? { bash: 'ask' } : 'allow',
  }
  return {
    ...Object.fromEntries(OFFLINE.map(feature => [`OPENCODE_DISABLE_${feature}`, 'true'])),
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
    // It makes a folder of its own there.
    TMPDIR: join(home, 'tmp'),
  }
}

/** What a subcommand prints. It does not block, since the service may be waiting for the model or the tools meanwhile. */
export async function print(stage: Stage, ...parameters: string[]): Promise<string> {
  const options = { cwd: stage.project, env: stage.environment(variables(stage)), timeout: LIMIT_MS }
  const { stdout } = await promisify(execFile)(command(), parameters, options)
  return stdout
}
