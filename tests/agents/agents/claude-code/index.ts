import { cutFields } from '../../harness/cut.js'
import type { Agent } from '../../harness/scenario.js'
import { installed, type Stage } from '../../harness/stage.js'
import { protocol } from './protocol.js'
import { scenarios } from './scenarios.js'

export const command = () => installed('agents/node_modules/.bin/claude')
/** Attachments that tell of the run. The others are instructions to the model. */
const EVENTS = /^(queued_command|hook_|task_)/

export const variables = (stage: Stage) => ({
  ANTHROPIC_BASE_URL: stage.model.url,
  ANTHROPIC_API_KEY: 'mock',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  CLAUDE_CODE_TMPDIR: stage.home,
  ENABLE_TOOL_SEARCH: 'false',
})

export const claudeCode: Agent = {
  name: 'claude-code',
  protocol,
  scenarios,
  toleranceMs: 150,
  exact: { request: ({ status }, isFirst) => status === 200 && !isFirst },
  usesDefaultModel: true,
  subagents: 'rows',
  logsFailure: () => true,
  logs: '.claude/projects',
  isSubagent: path => path.includes('subagents'),
  version: stage => stage.version(command()),

  async run(stage, prompt, resume) {
    const { hookMs } = stage.scenario
    const hooks = hookMs ? { PostToolUse: [{ hooks: [{ type: 'command', command: `./work hook ${hookMs}` }] }] } : {}
    stage.write(
      '.claude/settings.json',
      JSON.stringify({ hooks, permissions: { allow: ['Bash', 'Agent', 'mcp__lab__nap'] } }),
    )
    const servers = JSON.stringify({ mcpServers: { lab: { type: 'http', url: `${stage.model.url}/mcp` } } })
    // While its input is open it stays for background work, as it does at a terminal.
    const parameters = [
      '-p',
      '--input-format',
      'stream-json',
      '--output-format',
      'stream-json',
      '--verbose',
      '--mcp-config',
      servers,
    ]
    const { stdin } = stage.start(command(), resume ? [...parameters, '--continue'] : parameters, variables(stage))
    await stage.converse(prompt, content =>
      stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`),
    )
    await stage.until(() => stage.model.finished)
    stdin.end()
    await stage.untilExit()
  },

  cut(record) {
    cutFields(record, ['rendered', 'renderedInHumanTurn'])
    if (record.type === 'api-request-shape') cutFields(record, ['shape'])
    if (record.type === 'api-request-blob') cutFields(record, ['content'])
    if (record.type === 'api-request') cutFields(record, ['betas', 'cacheControl'])
    if (record.isCompactSummary) {
      const message = record.message as { content: string }
      message.content = message.content.replace(/\n.*/s, '')
    }
    const { type } = (record.attachment ?? {}) as { type?: string }
    if (type && !EVENTS.test(type)) record.attachment = { type }
  },
}
