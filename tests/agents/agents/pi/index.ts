import { cutFields } from '../../harness/cut.js'
import type { Agent } from '../../harness/scenario.js'
import { installed, type Stage } from '../../harness/stage.js'
import { protocol } from '../claude-code/protocol.js'
import { scenarios } from './scenarios.js'

export const command = () => installed('agents/node_modules/.bin/pi')
// It needs a newer Node than the project does, as dsh does.
export const variables = () => ({
  PATH: installed('dsh/node/bin'),
  PI_OFFLINE: '1',
  PI_TELEMETRY: '0',
})

export function writeModels(stage: Stage): void {
  const mock = {
    baseUrl: stage.model.url,
    api: 'anthropic-messages',
    apiKey: 'none',
    models: [{ id: 'scripted' }],
  }
  stage.write('.pi/agent/models.json', JSON.stringify({ providers: { mock } }))
}

export const pi: Agent = {
  name: 'pi',
  protocol,
  scenarios,
  toleranceMs: 150,
  exact: { request: () => true, call: () => true },
  subagents: 'apart',
  logsFailure: () => true,
  logs: '.pi/agent/sessions',
  isSubagent: () => false,
  version: stage => stage.version(command(), variables()),

  async run(stage, prompt, resume) {
    writeModels(stage)
    const { stdin } = stage.start(
      command(),
      ['--print', '--model', 'mock/scripted', ...(resume ? ['--continue'] : [])],
      variables(),
    )
    await stage.converse(prompt, text => stdin.end(text))
    await stage.untilExit()
  },

  cut: record => cutFields(record, ['sections', 'toolsAdded']),
}
