import type { Agent } from '../../harness/scenario.js'
import type { Stage } from '../../harness/stage.js'
import { ROOT } from '../../truth.js'
import { protocol } from '../claude-code/protocol.js'
import { command, print, variables } from './program.js'
import { scenarios } from './scenarios.js'
import { killService, startService, untilAnswered, untilConnected } from './service.js'

const LOGS = 'exports'

/** A service that starts after a kill goes on with the turn, unasked. That time is a run of its own. */
async function recover(stage: Stage): Promise<void> {
  const start = Date.now()
  startService(stage)
  await untilAnswered(stage, stage.scenario.prompt)
  stage.runs.push({ start, end: Date.now() })
}

/** Runs the prompt, and calls `keep` while the service is still there. A run that was killed keeps nothing. */
async function run(stage: Stage, prompt: string, resume: boolean, keep: (stage: Stage) => unknown): Promise<void> {
  try {
    if (resume) await recover(stage)
    else startService(stage)
    const client = stage.start(
      command(),
      ['run', '--format', 'json', ...(resume ? ['--continue'] : [])],
      variables(stage),
    )
    client.on('exit', (_code, signal) => {
      // The service must die before its commands do, or it would log their ends.
      if (signal) killService(stage)
    })
    await untilConnected(stage)
    await stage.converse(prompt, text => client.stdin.end(text))
    await stage.untilExit()
    if (client.signalCode) return
    await untilAnswered(stage, prompt)
    await stage.stop()
    await keep(stage)
  } finally {
    killService(stage)
  }
}

/** Exports a session and its subagents', each on one line. */
async function exportSession(stage: Stage, id: string, name: string): Promise<void> {
  const text = JSON.stringify(JSON.parse(await print(stage, 'session', 'export', id)))
  stage.write(`${LOGS}/${name}.jsonl`, text)
  for (const child of new Set(text.match(/(?<="sessionID":")\w+/g))) await exportSession(stage, child, child)
}

export async function keepExports(stage: Stage): Promise<void> {
  const id = /ses_\w+/.exec(stage.output)?.[0]
  if (!id) throw new Error(`OpenCode named no session. It printed:\n${stage.output.slice(-2000)}`)
  await exportSession(stage, id, ROOT)
}

function keepStream(stage: Stage): void {
  const events = stage.output.split('\n').filter(line => line.startsWith('{'))
  stage.write(`${LOGS}/${ROOT}.jsonl`, events.join('\n'))
}

/** OpenCode 2, read from `opencode session export`. */
export const openCode2: Agent = {
  name: 'opencode2',
  protocol,
  scenarios,
  toleranceMs: 150,
  // No call is exact, since its stamps include any wait for approval.
  exact: { request: () => true },
  subagents: 'children',
  countsAfterCalls: true,
  untimedSubCalls: true,
  // After a server's error it tries again in the same message, and keeps no trace of the first try.
  logsFailure: ({ status }) => status < 500,
  logs: LOGS,
  isSubagent: path => !path.startsWith(ROOT),
  version: stage => stage.version(command(), variables(stage)),
  // Its logs hold neither its system prompt nor its tools' descriptions.
  cut: () => {},
  run: (stage, prompt, resume) => run(stage, prompt, resume, keepExports),
}

/** OpenCode 2, read from what `opencode run --format json` prints. */
export const openCode2Run: Agent = {
  ...openCode2,
  name: 'opencode2-run',
  scenarios: scenarios.filter(({ name }) => ['parallel', 'program', 'timeout', 'failed-request'].includes(name)),
  // The stream stamps a request at its first token, and a call when its arguments begin.
  exact: {},
  omitsPrompts: true,
  run: (stage, prompt, resume) => run(stage, prompt, resume, keepStream),
}
