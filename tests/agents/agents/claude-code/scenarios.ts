import type { Call, Scenario } from '../../harness/scenario.js'
import { DONE, largeResult, parallelNaps } from '../common-scenarios.js'

const nap = (name: string, ms: number, lines?: number): Call => ({
  tool: 'mcp__lab__nap',
  input: { name, ms, lines },
  does: name,
})
export const bash = (name: string, rest: string, options = {}): Call => ({
  tool: 'Bash',
  input: { command: `./work ${name} ${rest}`, ...options },
  does: name,
})
const agent = (description: string, prompt: string, background: boolean) => ({
  tool: 'Agent',
  input: { description, prompt, subagent_type: 'general-purpose', run_in_background: background },
})

const SURVEY = 'Survey the parser.'
const AUDIT = 'Audit the cache.'
const audit = { prompt: AUDIT, replies: [{ calls: [nap('peek', 100)] }, { text: 'The cache is sound.' }] }

export const scenarios: Scenario[] = [
  parallelNaps(nap, bash),
  largeResult(nap),
  {
    name: 'slow-hook',
    prompt: 'Build it, under the hook.',
    hookMs: 600,
    replies: [{ calls: [bash('build', '200')] }, { calls: [nap('slow', 500), nap('quick', 50)] }, DONE],
  },
  {
    name: 'timeout',
    prompt: 'Run the command that hangs.',
    variables: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' },
    replies: [{ calls: [{ ...bash('hang', '20000', { timeout: 1000 }), timeoutMs: 1000 }] }, DONE],
  },
  {
    name: 'timeout-into-background',
    prompt: 'Run the command that is slow.',
    replies: [
      { calls: [{ tool: 'Bash', input: { command: './work crawl 4000', timeout: 1000 }, launches: 'crawl' }] },
      { text: 'It is still running.' },
      DONE,
    ],
  },
  {
    name: 'failed-request',
    prompt: 'Build it, though the model fails once.',
    replies: [{ status: 500, waitMs: 400 }, { calls: [bash('build', '200')] }, DONE],
  },
  {
    name: 'subagent-foreground',
    prompt: 'Ask two agents, and wait for both.',
    replies: [
      {
        calls: [
          { ...agent('Survey', SURVEY, false), runs: ['survey'] },
          { ...agent('Audit', AUDIT, false), runs: ['audit'] },
        ],
      },
      DONE,
    ],
    subagents: {
      survey: { prompt: SURVEY, replies: [{ calls: [bash('scan', '1200')] }, { text: 'The parser is sound.' }] },
      audit,
    },
  },
  {
    name: 'subagent-nested',
    prompt: 'Ask an agent that asks another.',
    replies: [{ calls: [{ ...agent('Survey', SURVEY, false), runs: ['survey'] }] }, DONE],
    subagents: {
      survey: {
        prompt: SURVEY,
        replies: [{ calls: [{ ...agent('Audit', AUDIT, false), runs: ['audit'] }] }, { text: 'The parser is sound.' }],
      },
      audit,
    },
  },
  {
    name: 'subagent-background',
    prompt: 'Ask an agent, and do not wait.',
    replies: [
      { calls: [{ ...agent('Survey', SURVEY, true), launches: 'survey' }] },
      { text: 'It is under way.' },
      DONE,
    ],
    subagents: {
      survey: { prompt: SURVEY, replies: [{ calls: [bash('scan', '2000')] }, { text: 'The parser is sound.' }] },
    },
  },
  {
    name: 'background-job',
    prompt: 'Run the tests in the background.',
    replies: [
      {
        calls: [
          { tool: 'Bash', input: { command: './work tests 2000 4', run_in_background: true }, launches: 'tests' },
        ],
      },
      { text: 'They are under way.' },
      { text: 'The tests failed.' },
    ],
  },
  {
    name: 'typed-mid-turn',
    prompt: 'Build it.',
    typed: { during: 'build', text: 'Skip the browser suite.' },
    replies: [{ calls: [bash('build', '1000')] }, DONE],
  },
  {
    name: 'kill-and-resume',
    prompt: 'Build it, then deploy it.',
    replies: [{ calls: [bash('build', '200')] }, { calls: [bash('deploy', '20000')] }],
    resume: { killDuring: 'deploy', prompt: 'Carry on.', replies: [{ calls: [bash('verify', '300')] }, DONE] },
  },
]
