// Codex at a terminal.

import { playAtTerminal } from '../../harness/person.js'
import type { Agent, Scenario, Terminal } from '../../harness/scenario.js'
import { DONE } from '../common-scenarios.js'
import { approval, asksApproval, compactionAndResume, interrupt, refusal } from '../terminal-scenarios.js'
import { codex, command, settings } from './index.js'
import { command as bash, nap } from './scenarios.js'

/** With its sandbox off, it asks only about the commands that a rule names. */
const ASK_FIRST = 'prefix_rule(pattern = ["./work"], decision = "prompt")\n'

const mcpApproval: Scenario = {
  name: 'mcp-approval',
  prompt: 'Take a nap, once allowed.',
  replies: [{ calls: [{ ...nap('rest', 400), approval: 'given' }] }, DONE],
}

const terminal: Terminal = {
  launch(stage, resume) {
    const trust = `[projects."${stage.project}"]\ntrust_level = "trusted"\n`
    stage.write('.codex/config.toml', `check_for_update_on_startup = false\n${settings(stage)}${trust}`)
    if (asksApproval(stage.scenario)) stage.write('.codex/rules/default.rules', ASK_FIRST)
    // Its daemon would outlive the run.
    const parameters = [...(resume ? ['resume', '--last'] : []), '--no-daemon']
    return { command: command(), parameters, variables: {} }
  },
  ready: / default · ~\/project/,
  busy: /esc to interrupt|loading/,
  approval: { question: /Would you like to run|Allow the lab MCP server/, keys: { given: 'Enter', refused: 'Escape' } },
  compaction: { command: '/compact', done: /Context compacted/ },
  quit: '/quit',
}

export const codexTerminal: Agent = {
  ...codex,
  name: 'codex-terminal',
  scenarios: [approval(bash), mcpApproval, refusal(bash, []), interrupt(bash), compactionAndResume(bash)],
  logsAtTerminal: { approvalTime: false, compactionTime: true, compactionTokens: true, interruptedCallEnd: true },
  run: stage => playAtTerminal(stage, terminal),
}
