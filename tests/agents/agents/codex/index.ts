import { cutFields } from '../../harness/cut.js'
import type { Agent } from '../../harness/scenario.js'
import { installed, type Stage } from '../../harness/stage.js'
import { asksApproval } from '../terminal-scenarios.js'
import { protocol } from './protocol.js'
import { scenarios } from './scenarios.js'

export const command = () => installed('agents/node_modules/.bin/codex')

// Its sandbox is off because few containers can nest one. The only commands are the scenario's.
export const settings = ({ model, scenario }: Stage) => `model_provider = "mock"
approval_policy = "${asksApproval(scenario) ? 'on-request' : 'never'}"
sandbox_mode = "danger-full-access"
allow_login_shell = false
analytics.enabled = false

[model_providers.mock]
name = "mock"
base_url = "${model.url}/v1"
wire_api = "responses"

[mcp_servers.lab]
url = "${model.url}/mcp"
required = true
supports_parallel_tool_calls = true
tool_timeout_sec = 2
${asksApproval(scenario) ? 'default_tools_approval_mode = "prompt"' : ''}

${scenario.hookMs ? `[[hooks.PostToolUse]]\nhooks = [{ type = "command", command = "./work hook ${scenario.hookMs}" }]` : ''}
`

interface Item {
  role?: string
  content?: { text?: string }[]
}

const isInstruction = ({ role, content }: Item) =>
  role === 'developer' || (role === 'user' && content?.[0]?.text?.startsWith('<'))

export const codex: Agent = {
  name: 'codex',
  protocol,
  scenarios,
  toleranceMs: 150,
  // `nap` is its only MCP tool.
  exact: { call: ({ tool }) => tool.endsWith('nap') },
  usesDefaultModel: true,
  subagents: 'apart',
  // A try that it repeats leaves no trace. Only a failure that ends the turn does.
  logsFailure: ({ status }) => status < 500,
  logs: '.codex/sessions',
  isSubagent: (_path, first) => JSON.stringify(first).includes('"thread_spawn"'),
  version: stage => stage.version(command()),

  async run(stage, prompt, resume) {
    stage.write('.codex/config.toml', settings(stage))
    // Without this it runs a hook only once a person has approved it at a terminal.
    const hooks = stage.scenario.hookMs ? ['--dangerously-bypass-hook-trust'] : []
    const { stdin } = stage.start(
      command(),
      ['exec', '--skip-git-repo-check', ...hooks, ...(resume ? ['resume', '--last'] : []), '-'],
      {},
    )
    await stage.converse(prompt, text => stdin.end(text))
    await stage.untilExit()
  },

  cut(record) {
    const payload = record.payload as Item & { replacement_history?: Item[] }
    cutFields(record, ['base_instructions', 'developer_instructions', 'tools', 'content_item_metadata'])
    if (record.type === 'world_state') cutFields(payload, ['state'])
    for (const item of [payload, ...(payload.replacement_history ?? [])]) {
      if (isInstruction(item)) cutFields(item, ['text'])
    }
  },
}
