import type { Call, Scenario } from '../../harness/scenario.js'
import { DONE, parallelNaps } from '../common-scenarios.js'

const nap = (name: string, ms: number, lines?: number): Call => ({
  tool: 'nap',
  input: { name, ms, lines },
  does: name,
})
const shell = (command: string, options = {}) => ({
  tool: 'bash',
  input: { command, description: 'Run a step', ...options },
})
const bash = (name: string, rest: string, options = {}): Call => ({
  ...shell(`./work ${name} ${rest}`, options),
  does: name,
})
const program = (runs: string[], code: string): Call => ({
  tool: 'run_code',
  input: { description: 'Run the steps', code },
  runs,
})
const subagent = (description: string, prompt: string, background: boolean) => ({
  tool: 'subagent',
  input: { description, prompt, run_in_background: background },
})

const CHECKS = `// Lint one folder at a time; tools.read is not needed yet.
const failed = []
for (const folder of ['core', 'page']) {
  const lint = await tools.bash({ command: \`./work lint-\${folder} 300\`, description: 'Lint a folder' })
  if (lint.exitCode !== 0) failed.push(folder)
}
const naps = await Promise.all([
  tools.nap({ name: 'slow', ms: 900 }),
  tools.nap({ name: 'quick', ms: 50 }),
  tools.nap({ name: 'longest', ms: 1300 }),
])
await tools.bash({ command: './work tests 200 3', description: 'Run the tests' })
return { failed, naps }`

const LARGE = `const results = await Promise.all([
  tools.nap({ name: 'first', ms: 900 }),
  tools.nap({ name: 'dump', ms: 50, lines: 1500 }),
  tools.nap({ name: 'third', ms: 100 }),
  tools.nap({ name: 'fourth', ms: 150 }),
])
return results.map(result => result.length)`

const HOOKED = `const lengths = { first: 900, second: 50, third: 100 }
return await Promise.all(Object.entries(lengths).map(([name, ms]) => tools.nap({ name, ms })))`

const SURVEY = 'Survey the parser.'
const AUDIT = 'Audit the cache.'
const WORKFLOW = `return await parallel([
  () => agent('${SURVEY}', { label: 'Survey' }),
  () => agent('${AUDIT}', { label: 'Audit' }),
])`

const survey = (ms: number) => ({
  prompt: SURVEY,
  replies: [{ calls: [bash('scan', `${ms}`)] }, { text: 'The parser is sound.' }],
})
const audit = { prompt: AUDIT, replies: [{ calls: [nap('peek', 100)] }, { text: 'The cache is sound.' }] }

export const scenarios: Scenario[] = [
  parallelNaps(nap, bash),
  {
    name: 'program',
    prompt: 'Run the checks.',
    replies: [{ calls: [program(['lint-core', 'lint-page', 'slow', 'quick', 'longest', 'tests'], CHECKS)] }, DONE],
  },
  {
    name: 'large-result',
    prompt: 'List everything.',
    replies: [{ calls: [program(['first', 'dump', 'third', 'fourth'], LARGE)] }, DONE],
  },
  {
    // This dsh has no hook that writes to the log, so a reader has only the spacing of the results to go by.
    name: 'slow-hook',
    prompt: 'Take naps, under the hook.',
    hookMs: 100,
    replies: [
      { calls: [nap('slow', 900), nap('quick', 50), nap('brief', 100)] },
      { calls: [program(['first', 'second', 'third'], HOOKED)] },
      DONE,
    ],
  },
  {
    name: 'timeout',
    prompt: 'Run the command that hangs.',
    replies: [{ calls: [{ ...bash('hang', '20000', { timeoutMs: 1000 }), timeoutMs: 1000 }] }, DONE],
  },
  {
    name: 'failed-request',
    prompt: 'Build it, though the model fails.',
    replies: [{ status: 500, waitMs: 400 }, { calls: [bash('build', '200')] }, { status: 400, waitMs: 400 }],
  },
  {
    name: 'subagent-foreground',
    prompt: 'Ask two agents, and wait for both.',
    replies: [
      {
        calls: [
          { ...subagent('Survey', SURVEY, false), runs: ['survey'] },
          { ...subagent('Audit', AUDIT, false), runs: ['audit'] },
        ],
      },
      DONE,
    ],
    subagents: { survey: survey(1200), audit },
  },
  {
    name: 'subagent-nested',
    prompt: 'Ask an agent that asks another.',
    replies: [{ calls: [{ ...subagent('Survey', SURVEY, false), runs: ['survey'] }] }, DONE],
    subagents: {
      survey: {
        prompt: SURVEY,
        replies: [
          { calls: [{ ...subagent('Audit', AUDIT, false), runs: ['audit'] }] },
          { text: 'The parser is sound.' },
        ],
      },
      audit,
    },
  },
  {
    name: 'subagent-background',
    prompt: 'Ask an agent, and do not wait.',
    replies: [
      { calls: [{ ...subagent('Survey', SURVEY, true), launches: 'survey' }] },
      { text: 'It is under way.' },
      DONE,
    ],
    subagents: { survey: survey(2000) },
  },
  {
    name: 'workflow',
    prompt: 'Review it with a workflow.',
    replies: [
      {
        calls: [
          {
            tool: 'workflow',
            input: { meta: { name: 'review', description: 'Two reviews' }, script: WORKFLOW },
            runs: ['survey', 'audit'],
          },
        ],
      },
      DONE,
    ],
    subagents: { survey: survey(600), audit },
  },
  {
    name: 'background-job',
    prompt: 'Run the tests in the background.',
    replies: [
      { calls: [{ ...shell('./work tests 2000 4', { run_in_background: true }), launches: 'tests' }] },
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
