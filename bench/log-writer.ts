// Writes the events of a dsh log, as lines of JSON with no gap in `seq`.

export interface Call {
  id: string
  name: string
  arguments: object
}

export interface Usage {
  inputTokens: number
  cacheReadTokens: number
  outputTokens: number
}

/** When a generated log begins, in epoch milliseconds. */
export const LOG_START = Date.UTC(2026, 0, 5, 9)

const textContent = (text: string) => [{ type: 'text', text }]

/** Each method writes at the present time, which only `wait` moves. */
export class LogWriter {
  #lines = [JSON.stringify({ type: 'session', version: 0, id: 'generated', createdAt: LOG_START, cwd: '/project' })]
  #seq = 0
  #time = LOG_START
  #turn = 0
  #step = 0
  /** The `seq` of each open call's event, by call id. The call's result cites it. */
  #callSeqs = new Map<string, number>()

  /** The text written since it was last taken. */
  take(): string {
    const text = this.#lines.map(line => `${line}\n`).join('')
    this.#lines = []
    return text
  }

  wait(milliseconds: number): this {
    this.#time += milliseconds
    return this
  }

  event(type: string, data: object, envelope: object = {}): this {
    this.#lines.push(JSON.stringify({ type, seq: this.#seq, time: this.#time, data, ...envelope }))
    this.#seq++
    return this
  }

  #stepEvent(type: string, data: object = {}, envelope: object = {}): this {
    return this.event(type, { turn: this.#turn, step: this.#step, ...data }, envelope)
  }

  startTurn(prompt: string): this {
    this.#turn++
    this.#step = 0
    const message = { content: textContent(prompt), source: { kind: 'user' }, role: 'user' }
    this.event('turn/start', { turn: this.#turn })
    return this.event('user/message', message, { surfaceOp: 'append' })
  }

  endTurn(): this {
    return this.event('turn/end', { turn: this.#turn, reason: { kind: 'completed' } })
  }

  startStep(): this {
    this.#step++
    return this.#stepEvent('step/start')
  }

  endStep(): this {
    return this.#stepEvent('step/end')
  }

  /** One streamed piece of the reply. */
  chunk(text: string): this {
    return this.#stepEvent('assistant/chunk', { chunk: { type: 'text-delta', index: 0, text } })
  }

  /** The model's reply, and the start of each call that it makes. */
  reply(text: string, calls: Call[] = [], usage?: Usage): this {
    const loggedCalls = calls.map(call => ({ ...call, arguments: JSON.stringify(call.arguments) }))
    const textBlocks = text ? textContent(text) : []
    const callBlocks = loggedCalls.map(call => ({ type: 'tool-call', ...call }))
    const message = { role: 'assistant', content: [...textBlocks, ...callBlocks] }
    this.#stepEvent('assistant/message', { message, usage }, { surfaceOp: 'append' })
    for (const { id, ...call } of loggedCalls) {
      this.#callSeqs.set(id, this.#seq)
      this.#stepEvent('tool/call', { callId: id, ...call })
    }
    return this
  }

  result({ id }: Call, text: string, isError = false): this {
    const content = [{ type: 'tool-result', toolCallId: id, content: textContent(text), isError }]
    const message = { source: { kind: 'tool', callId: id }, content }
    const envelope = { sourceEventSeqs: [this.#callSeqs.get(id)], surfaceOp: 'append' }
    this.#callSeqs.delete(id)
    return this.#stepEvent('tool/result', { message }, envelope)
  }

  startSubCall(parent: Call, call: Call): this {
    return this.event('tool/code-dispatch-start', subCallData(parent, call))
  }

  settleSubCall(parent: Call, call: Call, text: string, isError = false): this {
    return this.event('tool/code-dispatch', { ...subCallData(parent, call), isError, content: textContent(text) })
  }
}

function subCallData(parent: Call, { id, ...call }: Call) {
  return { rootCallId: parent.id, parentCallId: parent.id, subCallId: id, ...call }
}
