// Generates a transcript as Claude Code writes one, for a session or for one of its subagents.

import type { Random } from './random.js'

const TOOLS = ['Read', 'Read', 'Grep', 'Bash', 'Edit']

interface TranscriptPlan {
  sessionId: string
  start: number
  /** Calls are added until the text has this many characters. */
  size: number
  prompt: string
  /** The subagent whose transcript this is. */
  agentId?: string
  /** The subagent that this transcript starts. */
  startedAgentId?: string
}

class TranscriptWriter {
  text = ''
  lineCount = 0
  #time: number

  constructor(
    private readonly random: Random,
    private readonly plan: TranscriptPlan,
  ) {
    this.#time = plan.start
  }

  #id(prefix: string, lineNumber: number): string {
    return `${prefix}-${this.plan.agentId ?? ''}${lineNumber}`
  }

  line(type: string, message: object, extraFields: object = {}): void {
    const { sessionId, agentId } = this.plan
    this.#time += this.random.between(5, 4000)
    const record = {
      parentUuid: this.lineCount > 0 ? this.#id(sessionId, this.lineCount) : null,
      isSidechain: Boolean(agentId),
      agentId,
      userType: 'external',
      cwd: '/work/project',
      sessionId,
      version: '2.1.0',
      gitBranch: 'main',
      type,
      message,
      uuid: this.#id(sessionId, this.lineCount + 1),
      timestamp: new Date(this.#time).toISOString(),
      ...extraFields,
    }
    this.text += `${JSON.stringify(record)}\n`
    this.lineCount++
  }

  reply(block: object): void {
    const id = this.#id('msg', this.lineCount)
    const usage = {
      input_tokens: 3,
      cache_creation_input_tokens: this.random.between(100, 2000),
      cache_read_input_tokens: 20_000 + this.lineCount * 500,
      output_tokens: this.random.between(20, 600),
    }
    this.line('assistant', { id, role: 'assistant', model: 'claude-sonnet-4-5', content: [block], usage })
  }

  /** A call and its result. */
  call(name: string, input: object, resultFields: object = {}): void {
    const { random } = this
    const id = this.#id('use', this.lineCount)
    this.reply({ type: 'tool_use', id, name, input })
    const content = random.oneIn(6) ? random.words(400, 1500) : random.words(5, 150)
    const result = { type: 'tool_result', tool_use_id: id, content, is_error: random.oneIn(40) }
    this.line('user', { role: 'user', content: [result] }, resultFields)
  }
}

export function claudeTranscript(random: Random, plan: TranscriptPlan): string {
  const { prompt, size, startedAgentId } = plan
  const writer = new TranscriptWriter(random, plan)
  writer.line('user', { role: 'user', content: prompt })
  if (startedAgentId) {
    const input = { description: 'Survey', prompt: startedAgentId }
    writer.call('Task', input, { toolUseResult: { agentId: startedAgentId } })
  }
  while (writer.text.length < size) {
    writer.call(random.pick(TOOLS), { file_path: `/work/project/src/file-${writer.lineCount}.ts` })
  }
  writer.reply({ type: 'text', text: random.words(20, 100) })
  return writer.text
}
