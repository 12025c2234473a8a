import { cutFields } from '../../harness/cut.js'
import type { Agent } from '../../harness/scenario.js'
import { installed, type Stage } from '../../harness/stage.js'
import { protocol } from '../claude-code/protocol.js'
import { scenarios } from './scenarios.js'

export const command = () => installed('agents/node_modules/.bin/copilot')
const OFFLINE = { COPILOT_OFFLINE: 'true', COPILOT_AUTO_UPDATE: 'false' }
export const MODEL = 'claude-sonnet-4.5'

export const variables = (stage: Stage) => ({
  ...OFFLINE,
  COPILOT_PROVIDER_TYPE: 'anthropic',
  COPILOT_PROVIDER_BASE_URL: stage.model.url,
  COPILOT_PROVIDER_API_KEY: 'none',
})

export const copilotCli: Agent = {
  name: 'copilot-cli',
  protocol,
  scenarios,
  toleranceMs: 150,
  exact: { request: ({ status }) => status === 200, call: ({ overlapped }) => !overlapped },
  subagents: 'rows',
  // A try that it repeats leaves no trace. Only a failure that ends the turn does.
  logsFailure: ({ status }) => status < 500,
  logs: '.copilot/session-state',
  isSubagent: () => false,
  version: stage => stage.version(command(), OFFLINE).replace(/\.$/, ''),

  async run(stage, prompt, resume) {
    const parameters = ['--allow-all-tools', '--model', MODEL, ...(resume ? ['--continue'] : [])]
    await stage.converse(prompt, text =>
      stage.start(command(), [...parameters, '--prompt', text], variables(stage)).stdin.end(),
    )
    await stage.untilExit()
  },

  cut(record) {
    cutFields(record, ['transformedContent', 'agentDescription', 'contentBlocks', 'promptCacheBreakState'])
    if (record.type === 'system.message') cutFields(record, ['content'])
    // At a terminal it logs all that a compaction sends.
    cutFields(record, ['requestMessages', 'enabledFeatureFlags'])
    if (record.type === 'model.messages_snapshot') cutFields(record, ['messages'])
  },
}
