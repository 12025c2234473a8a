import type { Call, Scenario } from '../../harness/scenario.js'
import { DONE, failedRequest, largeResult, parallelNaps } from '../common-scenarios.js'

const nap = (name: string, ms: number, lines?: number): Call => ({
  tool: 'direct_nap',
  input: { name, ms, lines },
  does: name,
})
export const shell = (name: string, rest: string, options = {}): Call => ({
  tool: 'shell',
  input: { command: `./work ${name} ${rest}`, ...options },
  does: name,
})
export const program = (runs: string[], code: string): Call => ({ tool: 'execute', input: { code }, runs })
export const subagent = (description: string, prompt: string, options = {}): Call => ({
  tool: 'subagent',
  input: { agent: 'general', description, prompt, ...options },
})

const CHECKS = `for (const folder of ["core", "page"]) {
  await tools.lab.nap({ name: "lint-" + folder, ms: 400 });
}
return await Promise.all([
  tools.lab.nap({ name: "tests", ms: 1000 }),
  tools.lab.nap({ name: "types", ms: 60 }),
]);`

const THROWS = `await tools.lab.nap({ name: "build", ms: 300 });
throw new Error("The build failed.");`

const SURVEY = 'Survey the parser.'
const AUDIT = 'Audit the cache.'

export const scenarios: Scenario[] = [
  parallelNaps(nap, shell),
  largeResult(nap),
  {
    name: 'program',
    prompt: 'Run the checks, then build it.',
    replies: [
      { calls: [program(['lint-core', 'lint-page', 'tests', 'types'], CHECKS)] },
      { calls: [program(['build'], THROWS)] },
      DONE,
    ],
  },
  {
    name: 'timeout',
    prompt: 'Run the command that hangs.',
    replies: [{ calls: [{ ...shell('hang', '20000', { timeout: 1000 }), timeoutMs: 1000 }] }, DONE],
  },
  failedRequest(shell),
  {
    name: 'background-job',
    prompt: 'Run the tests in the background.',
    replies: [
      { calls: [{ tool: 'shell', input: { command: './work tests 2000 4', background: true }, launches: 'tests' }] },
      { text: 'They are under way.' },
      { text: 'The tests failed.' },
    ],
  },
  {
    name: 'subagent',
    prompt: 'Ask two agents, and wait for both.',
    replies: [
      {
        calls: [
          { ...subagent('Survey', SURVEY), runs: ['survey'] },
          { ...subagent('Audit', AUDIT), runs: ['audit'] },
        ],
      },
      DONE,
    ],
    subagents: {
      survey: { prompt: SURVEY, replies: [{ calls: [shell('scan', '1200')] }, { text: 'The parser is sound.' }] },
      audit: { prompt: AUDIT, replies: [{ calls: [nap('peek', 100)] }, { text: 'The cache is sound.' }] },
    },
  },
  {
    name: 'subagent-background',
    prompt: 'Ask an agent, and do not wait.',
    replies: [
      { calls: [{ ...subagent('Survey', SURVEY, { background: true }), launches: 'survey' }] },
      { text: 'It is under way.' },
      DONE,
    ],
    subagents: {
      survey: { prompt: SURVEY, replies: [{ calls: [shell('scan', '2000')] }, { text: 'The parser is sound.' }] },
    },
  },
  {
    name: 'kill-and-resume',
    prompt: 'Build it, then deploy it.',
    // The service takes up the turn again by itself when it next starts, and gets the last of these replies.
    replies: [
      { calls: [shell('build', '200')] },
      { calls: [shell('deploy', '20000')] },
      { text: 'The deployment was cut short.' },
    ],
    resume: { killDuring: 'deploy', prompt: 'Carry on.', replies: [{ calls: [shell('verify', '300')] }, DONE] },
  },
]
