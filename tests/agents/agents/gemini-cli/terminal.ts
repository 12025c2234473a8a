// Gemini CLI at a terminal.

import { playAtTerminal } from '../../harness/person.js'
import type { Agent, Scenario, Terminal } from '../../harness/scenario.js'
import { DONE } from '../common-scenarios.js'
import { approval, asksApproval, compactionAndResume, interrupt, refusal } from '../terminal-scenarios.js'
import { command, geminiCli, MODEL, SETTINGS, variables } from './index.js'
import { shell } from './scenarios.js'

const CONTEXT_TOKENS = 1_048_576
/** Between the inputs that the scripted model counts for its first reply and its second. */
const COMPACT_ABOVE_TOKENS = 2150

/** The compaction comes between a call's end and its result. */
const automaticCompaction: Scenario = {
  name: 'automatic-compaction',
  prompt: 'Say when you are ready.',
  replies: [{ text: 'I am ready.' }],
  laterTurns: [{ prompt: 'Now build it.', replies: [{ calls: [shell('build', '1500')] }, DONE] }],
  compactsItself: true,
}

const terminal: Terminal = {
  launch(stage, resume) {
    const model = stage.scenario.compactsItself ? { compressionThreshold: COMPACT_ABOVE_TOKENS / CONTEXT_TOKENS } : {}
    stage.write('.gemini/settings.json', JSON.stringify({ ...SETTINGS, model }))
    const allowed = asksApproval(stage.scenario) ? [] : ['--yolo']
    const parameters = ['--model', MODEL, ...allowed, ...(resume ? ['--resume', 'latest'] : [])]
    return { command: command(), parameters, variables: variables(stage) }
  },
  // It draws its input before it can take any. Its header, or a reply, comes after.
  ready: /(Gemini CLI v|✦).*Type your message/s,
  busy: /esc to cancel|Resuming/,
  approval: { question: /Allow execution/, keys: { given: 'Enter', refused: 'Escape' } },
  compaction: { command: '/compress', done: /compressed from/ },
  quit: '/quit',
}

export const geminiCliTerminal: Agent = {
  ...geminiCli,
  name: 'gemini-cli-terminal',
  scenarios: [approval(shell), refusal(shell, []), interrupt(shell), compactionAndResume(shell), automaticCompaction],
  logsAtTerminal: { approvalTime: false, compactionTime: false, compactionTokens: false, interruptedCallEnd: true },
  run: stage => playAtTerminal(stage, terminal),
}
