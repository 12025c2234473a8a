import type { Call, Scenario } from '../../harness/scenario.js'
import { DONE, largeResult, parallelNaps } from '../common-scenarios.js'

const nap = (name: string, ms: number, lines?: number): Call => ({
  tool: 'lab_nap',
  input: { name, ms, lines },
  does: name,
})
export const bash = (name: string, rest: string, options = {}): Call => ({
  tool: 'bash',
  input: { command: `./work ${name} ${rest}`, ...options },
  does: name,
})
const task = (description: string, prompt: string) => ({
  tool: 'task',
  input: { description, prompt, subagent_type: 'general' },
})

const SURVEY = 'Survey the parser.'
const AUDIT = 'Audit the cache.'

export const scenarios: Scenario[] = [
  parallelNaps(nap, bash),
  largeResult(nap),
  {
    name: 'timeout',
    prompt: 'Run the command that hangs.',
    replies: [{ calls: [{ ...bash('hang', '20000', { timeout: 1000 }), timeoutMs: 1000 }] }, DONE],
  },
  {
    name: 'failed-request',
    prompt: 'Build it, though the model fails once and then refuses.',
    replies: [{ status: 500, waitMs: 400 }, { calls: [bash('build', '200')] }, { status: 400, waitMs: 400 }],
  },
  {
    name: 'subagent',
    prompt: 'Ask two agents, and wait for both.',
    replies: [
      {
        calls: [
          { ...task('Survey', SURVEY), runs: ['survey'] },
          { ...task('Audit', AUDIT), runs: ['audit'] },
        ],
      },
      DONE,
    ],
    subagents: {
      survey: { prompt: SURVEY, replies: [{ calls: [bash('scan', '1200')] }, { text: 'The parser is sound.' }] },
      audit: { prompt: AUDIT, replies: [{ calls: [nap('peek', 100)] }, { text: 'The cache is sound.' }] },
    },
  },
  {
    name: 'kill-and-resume',
    prompt: 'Build it, then deploy it.',
    replies: [{ calls: [bash('build', '200')] }, { calls: [bash('deploy', '20000')] }],
    resume: { killDuring: 'deploy', prompt: 'Carry on.', replies: [{ calls: [bash('verify', '300')] }, DONE] },
  },
]
