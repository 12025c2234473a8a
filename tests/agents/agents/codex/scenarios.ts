import type { Call, Scenario } from '../../harness/scenario.js'

const program = (runs: string[], input: string): Call => ({ tool: 'exec', input, runs })
export const command = (name: string, rest: string) =>
  program([name], `const result = await tools.exec_command({ cmd: "./work ${name} ${rest}" });\ntext(result.output);`)
export const nap = (name: string, ms: number, lines?: number): Call => ({
  tool: 'mcp__lab.nap',
  input: { name, ms, lines },
  does: name,
})

const CHECKS = `// Lint one folder at a time; tools.apply_patch is not needed yet.
const failed = [];
for (const folder of ["core", "page"]) {
  const lint = await tools.exec_command({ cmd: \`./work lint-\${folder} 400\` });
  if (lint.exit_code !== 0) failed.push(folder);
}
const [tests, types] = await Promise.all([
  tools.exec_command({ cmd: "./work tests 1000 3" }),
  tools.exec_command({ cmd: "./work types 60" }),
  tools.mcp__lab__nap({ name: "settle", ms: 300 }),
]);
text({ failed, tests: tests.exit_code, types: types.exit_code });`

const THROWS = `const build = await tools.exec_command({ cmd: "./work build 300 2" });
if (build.exit_code !== 0) throw new Error("The build failed.");`

const JOB = `const job = await tools.exec_command({ cmd: "./work tests 2000 4", yield_time_ms: 250 });
store("job", job.session_id);
text(job);`

const SURVEY = 'Survey the parser.'
const DONE = { text: 'All done.' }

export const scenarios: Scenario[] = [
  {
    name: 'parallel',
    prompt: 'Take four naps at once.',
    replies: [{ calls: [nap('slow', 900), nap('quick', 50), nap('brief', 100), nap('longest', 1300)] }, DONE],
  },
  {
    name: 'program',
    prompt: 'Run the checks, then build it.',
    replies: [
      { calls: [program(['lint-core', 'lint-page', 'tests', 'types', 'settle'], CHECKS)] },
      { calls: [program(['build'], THROWS)] },
      DONE,
    ],
  },
  {
    name: 'large-result',
    prompt: 'List everything.',
    replies: [{ calls: [nap('slow', 900), nap('listing', 50, 1400), nap('brief', 100)] }, DONE],
  },
  {
    name: 'slow-hook',
    prompt: 'Build it, under the hook.',
    hookMs: 600,
    replies: [{ calls: [command('build', '400')] }, { calls: [nap('slow', 500), nap('quick', 50)] }, DONE],
  },
  {
    name: 'timeout',
    prompt: 'Call the tool that hangs.',
    replies: [{ calls: [{ ...nap('hang', 20000), timeoutMs: 2000 }] }, DONE],
  },
  {
    name: 'failed-request',
    prompt: 'Build it, though the model fails.',
    replies: [{ status: 500, waitMs: 400 }, { calls: [command('build', '400')] }, { status: 400, waitMs: 400 }],
  },
  {
    name: 'subagent',
    prompt: 'Ask an agent, then wait for it.',
    replies: [
      {
        calls: [
          {
            tool: 'collaboration.spawn_agent',
            input: { task_name: 'survey', message: SURVEY, fork_turns: 'all' },
            launches: 'survey',
          },
        ],
      },
      { calls: [{ tool: 'collaboration.wait_agent', input: { timeout_ms: 20000 } }] },
      DONE,
    ],
    subagents: {
      survey: { prompt: SURVEY, replies: [{ calls: [command('scan', '1200')] }, { text: 'The parser is sound.' }] },
    },
  },
  {
    name: 'background-job',
    prompt: 'Start the tests, and come back to them.',
    replies: [
      { calls: [{ tool: 'exec', input: JOB, launches: 'tests' }] },
      { calls: [program([], 'text(await tools.write_stdin({ session_id: load("job") }));')] },
      { text: 'The tests failed.' },
    ],
  },
  {
    name: 'kill-and-resume',
    prompt: 'Build it, then deploy it.',
    replies: [{ calls: [command('build', '400')] }, { calls: [command('deploy', '20000')] }],
    resume: { killDuring: 'deploy', prompt: 'Carry on.', replies: [{ calls: [command('verify', '300')] }, DONE] },
  },
]
