import { cutFields } from '../../harness/cut.js'
import type { Agent } from '../../harness/scenario.js'
import { installed, type Stage } from '../../harness/stage.js'
import { protocol } from './protocol.js'
import { scenarios } from './scenarios.js'

const command = () => installed('agents/node_modules/.bin/codex')

// Its sandbox is off because few containers can nest one. The only commands are the scenario's.
const settings = ({ model, scenario }: Stage) => `model_provider = "mock"
approval_policy = "never"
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

${scenario.hookMs ? `[[hooks.PostToolUse]]\nhooks = [{ type = "command", command = "./work hook ${scenario.hookMs}" }]` : ''}
`

export const codex: Agent = {
  name: 'codex',
  protocol,
  scenarios,
  toleranceMs: 150,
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
    const { stdin } = stage.start(command(), ['exec', '--skip-git-repo-check', ...hooks, ...(resume ? ['resume', '--last'] : []), '-'], {})
    await stage.converse(prompt, text => stdin.end(text))
    await stage.until()
  },

  cut(record) {
    const payload = record.payload as { role?: string; content?: { text?: string }[] }
    cutFields(record, ['base_instructions', 'developer_instructions', 'tools', 'content_item_metadata'])
    if (record.type === 'world_state') cutFields(payload, ['state'])
    if (payload.role === 'developer' || (payload.role === 'user' && payload.content?.[0]?.text?.startsWith('<'))) cutFields(payload, ['text'])
  },
}
