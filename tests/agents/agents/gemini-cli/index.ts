import { CUT, isRecord } from '../../harness/cut.js'
import type { Agent, LogRecord } from '../../harness/scenario.js'
import { installed, type Stage } from '../../harness/stage.js'
import { protocol } from './protocol.js'
import { scenarios } from './scenarios.js'

export const command = () => installed('agents/node_modules/.bin/gemini')

export const MODEL = 'gemini-2.5-pro'

export const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  tools: { useRipgrep: false },
}

export const variables = (stage: Stage) => ({
  GOOGLE_GEMINI_BASE_URL: stage.model.url,
  GEMINI_API_KEY: 'mock',
  GEMINI_CLI_TRUST_WORKSPACE: 'true',
  GEMINI_CLI_NO_RELAUNCH: 'true',
})

/** Cuts out the `<session_context>` text, in which Gemini describes the machine, wherever it is nested in a record. */
function cutContext(value: unknown): void {
  if (!isRecord(value)) return
  if (typeof value.text === 'string')
    value.text = value.text.replace(/(?<=<session_context>).*(?=<\/session_context>)/s, CUT)
  Object.values(value).forEach(cutContext)
}

export const geminiCli: Agent = {
  name: 'gemini-cli',
  protocol,
  scenarios,
  toleranceMs: 150,
  usesDefaultModel: true,
  subagents: 'children',
  logsFailure: () => false,
  loggedCallId: ({ tool, callId }) => `${tool}__${callId}`,
  logs: '.gemini/tmp',
  isSubagent: (_path, first) => first.kind === 'subagent',
  version: stage => stage.version(command()),

  async run(stage, prompt, resume) {
    stage.write('.gemini/settings.json', JSON.stringify(SETTINGS))
    const parameters = ['--yolo', '--model', MODEL, ...(resume ? ['--resume', 'latest'] : [])]
    const { stdin } = stage.start(command(), parameters, variables(stage))
    await stage.converse(prompt, text => stdin.end(text))
    await stage.untilExit()
  },

  cut(record) {
    cutContext(record)
    // Until a call has ended, its description is the tool's own.
    for (const call of (record.toolCalls ?? []) as LogRecord[]) if (call.status === 'scheduled') call.description = CUT
  },
}
