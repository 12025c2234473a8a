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

const EPOCH = Date.UTC(2026, 0, 5, 9)

const textContent = (text: string) => [{ type: 'text', text }]

/** Each method writes at the present time, which only `wait` moves. */
export class LogWriter {
  #lines = [JSON.stringify({ type: 'session', version: 0, id: 'generated', createdAt: EPOCH, cwd: '/project' })]
  #seq = 0
  #time = EPOCH
  #turn = 0
  #step = 0
  #callSeqs = new Map<string, number>()

  /** The text written since it was last taken. */
  take(): string {
    return this.#lines
      .splice(0)
      .map(line => `${line}\n`)
      .join('')
  }

  wait(milliseconds: number): this {
    this.#time += milliseconds
    return this
  }

  event(type: string, data: object, envelope: object = {}): this {
    this.#lines.push(JSON.stringify({ type, seq: this.#seq++, time: this.#time, data, ...envelope }))
    return this
  }

  #stepEvent(type: string, data: object = {}, envelope: object = {}): this {
    return this.event(type, { turn: this.#turn, step: this.#step, ...data }, envelope)
  }

  startTurn(prompt: string): this {
    this.#step = 0
    const message = { content: textContent(prompt), source: { kind: 'user' }, role: 'user' }
    return this.event('turn/start', { turn: ++this.#turn }).event('user/message', message, { surfaceOp: 'append' })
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
    const logged = calls.map(call => ({ ...call, arguments: JSON.stringify(call.arguments) }))
    const content = [...(text ? textContent(text) : []), ...logged.map(call => ({ type: 'tool-call', ...call }))]
    this.#stepEvent('assistant/message', { message: { role: 'assistant', content }, usage }, { surfaceOp: 'append' })
    for (const { id, ...call } of logged) {
      this.#callSeqs.set(id, this.#seq)
      this.#stepEvent('tool/call', { callId: id, ...call })
    }
    return this
  }

  result({ id }: Call, text: string, isError = false): this {
    const content = [{ type: 'tool-result', toolCallId: id, content: textContent(text), isError }]
    const envelope = { sourceEventSeqs: [this.#callSeqs.get(id)], surfaceOp: 'append' }
    this.#callSeqs.delete(id)
    return this.#stepEvent('tool/result', { message: { source: { kind: 'tool', callId: id }, content } }, envelope)
  }

  startSubCall(parent: Call, call: Call): this {
    return this.event('tool/code-dispatch-start', dispatch(parent, call))
  }

  settleSubCall(parent: Call, call: Call, text: string, isError = false): this {
    return this.event('tool/code-dispatch', { ...dispatch(parent, call), isError, content: textContent(text) })
  }
}

function dispatch(parent: Call, { id, ...call }: Call) {
  return { rootCallId: parent.id, parentCallId: parent.id, subCallId: id, ...call }
}
