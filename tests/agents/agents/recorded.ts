// The agents under `sublane record`, with what must then be exact.

import type { Agent, Scenario } from '../harness/scenario.js'
import { claudeCode } from './claude-code/index.js'
import { claudeCodeTerminal } from './claude-code/terminal.js'
import { bash } from './claude-code/scenarios.js'
import { codex } from './codex/index.js'
import { codexTerminal } from './codex/terminal.js'
import { DONE } from './common-scenarios.js'
import { geminiCli } from './gemini-cli/index.js'
import { geminiCliTerminal } from './gemini-cli/terminal.js'
import { openCode } from './opencode/index.js'
import { openCodeTerminal } from './opencode/terminal.js'

function recorded(agent: Agent, scenarioNames: string[], expected: Partial<Agent>, more: Scenario[] = []): Agent {
  const scenarios = agent.scenarios.filter(({ name }) => scenarioNames.includes(name))
  const logsAtTerminal = agent.logsAtTerminal && { ...agent.logsAtTerminal, approvalTime: true }
  return {
    ...agent,
    ...expected,
    name: `${agent.name}-recorded`,
    isRecorded: true,
    scenarios: [...scenarios, ...more],
    logsAtTerminal,
  }
}

/** Two of these are compared. */
const threeCommands = (name: string, testsMs: number): Scenario => ({
  name,
  prompt: 'Build it, test it and lint it.',
  variables: { WORK_MS: String(testsMs) },
  replies: [
    { calls: [bash('build', '300')] },
    { calls: [bash('tests', '$WORK_MS')] },
    { calls: [bash('lint', '200')] },
    DONE,
  ],
})

const ALL_EXACT: Partial<Agent> = {
  exact: { call: () => true, request: ({ status }) => status === 200 },
  hasFirstTokens: true,
}
/** Its programs, and its calls that start subagents or wait for them, have no span of their own. */
const OF_CODEX: Partial<Agent> = {
  ...ALL_EXACT,
  exact: { ...ALL_EXACT.exact, call: ({ tool }) => /(nap|exec_command)$/.test(tool) },
  logsFailure: () => true,
}
/** A request that fails for good leaves nothing in the log for its time to join. */
const OF_GEMINI: Partial<Agent> = { logsFailure: ({ status }) => status >= 500 }
/** The span of any other call may begin before the logged one. */
const OF_OPENCODE: Partial<Agent> = { exact: { call: ({ tool }) => tool === 'bash' } }

export const RECORDED = [
  recorded(
    claudeCode,
    ['parallel', 'slow-hook', 'failed-request', 'subagent-foreground', 'background-job'],
    ALL_EXACT,
    [threeCommands('quick-tests', 400), threeCommands('slow-tests', 2400)],
  ),
  recorded(claudeCodeTerminal, ['approval', 'refusal'], ALL_EXACT),
  recorded(codex, ['parallel', 'program', 'slow-hook', 'failed-request', 'subagent'], OF_CODEX),
  recorded(codexTerminal, ['approval', 'refusal'], OF_CODEX),
  recorded(geminiCli, ['parallel', 'failed-request', 'subagent'], OF_GEMINI),
  recorded(geminiCliTerminal, ['approval'], OF_GEMINI),
  recorded(openCode, ['parallel', 'subagent'], OF_OPENCODE),
  recorded(openCodeTerminal, ['approval', 'refusal'], OF_OPENCODE),
]
