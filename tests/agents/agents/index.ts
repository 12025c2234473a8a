import type { Agent, Scenario } from '../harness/scenario.js'
import { claudeCode } from './claude-code/index.js'
import { claudeCodeTerminal } from './claude-code/terminal.js'
import { codex } from './codex/index.js'
import { codexTerminal } from './codex/terminal.js'
import { copilotCli } from './copilot-cli/index.js'
import { copilotCliTerminal } from './copilot-cli/terminal.js'
import { dsh } from './dsh/index.js'
import { geminiCli } from './gemini-cli/index.js'
import { geminiCliTerminal } from './gemini-cli/terminal.js'
import { openCode, openCodeRun } from './opencode/index.js'
import { openCodeTerminal } from './opencode/terminal.js'
import { openCode2, openCode2Run } from './opencode2/index.js'
import { openCode2Terminal } from './opencode2/terminal.js'
import { pi } from './pi/index.js'
import { piTerminal } from './pi/terminal.js'
import { RECORDED } from './recorded.js'

const HEADLESS = [claudeCode, codex, copilotCli, dsh, geminiCli, openCode, openCodeRun, openCode2, openCode2Run, pi]
const AT_A_TERMINAL = [
  claudeCodeTerminal,
  codexTerminal,
  copilotCliTerminal,
  geminiCliTerminal,
  openCodeTerminal,
  openCode2Terminal,
  piTerminal,
]
const AGENTS = [...HEADLESS, ...AT_A_TERMINAL, ...RECORDED]

/** The scenarios that a list such as `codex dsh/timeout` names. An empty list names all. */
export function select(only = ''): { agent: Agent; scenario: Scenario; name: string }[] {
  const all = AGENTS.flatMap(agent =>
    agent.scenarios.map(scenario => ({ agent, scenario, name: `${agent.name}/${scenario.name}` })),
  )
  const names = only.split(' ').filter(Boolean)
  if (names.length === 0) return all
  return names.flatMap(wanted => {
    const found = all.filter(({ agent, name }) => wanted === agent.name || wanted === name)
    if (found.length === 0)
      throw new Error(`"${wanted}" is no agent or scenario. There are:\n${all.map(({ name }) => name).join('\n')}`)
    return found
  })
}
