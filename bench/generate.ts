// Seeded logs shaped like real ones, at about 730 bytes per sub-call.

import { type Call, LogWriter } from './log-writer.js'
import { Random } from './random.js'

export const SHAPES = ['many-turns', 'one-parent'] as const
export const DEFAULT_SEED = 1

export type Shape = (typeof SHAPES)[number]

/** All that decides a generated log. */
export interface Plan {
  subCalls: number
  shape: Shape
  seed?: number
}

const TOOLS = ['read', 'read', 'grep', 'bash', 'glob', 'edit']

class LogGenerator {
  readonly log = new LogWriter()
  readonly random: Random
  #programCount = 0
  #subCallCount = 0

  constructor(readonly plan: Plan) {
    this.random = new Random(plan.seed ?? DEFAULT_SEED)
  }

  get #subCallsLeft(): number {
    return this.plan.subCalls - this.#subCallCount
  }

  *turns(): Generator<string> {
    const { log, random, plan } = this
    do {
      log.startTurn(random.words(5, 30))
      const steps = random.between(1, 3)
      for (let step = 0; step < steps && this.#subCallsLeft > 0; step++) {
        const size = plan.shape === 'one-parent' ? plan.subCalls : random.between(5, 75)
        yield* this.#program(Math.min(size, this.#subCallsLeft))
      }
      this.#writeRequest([])
      log.endStep().endTurn()
      log.wait(random.between(2000, 60_000))
      yield log.take()
    } while (this.#subCallsLeft > 0)
  }

  #writeRequest(calls: Call[]): void {
    const { log, random } = this
    const pieceCount = random.between(4, 16)
    const pieces = Array.from({ length: pieceCount }, () => `${random.words(1, 3)} `)
    log.startStep().wait(random.between(200, 1500))
    for (const piece of pieces) {
      log.chunk(piece).wait(random.between(0, 45))
    }
    log.reply(pieces.join(''), calls, {
      inputTokens: random.between(100, 4000),
      cacheReadTokens: random.between(0, 60_000),
      outputTokens: random.between(20, 600),
    })
  }

  /** One step, whose `run_code` call makes `size` sub-calls. */
  *#program(size: number): Generator<string> {
    const { log, random } = this
    this.#programCount++
    const parent = {
      id: `call_${this.#programCount}`,
      name: 'run_code',
      arguments: { description: random.words(2, 5), code: random.words(20, 80) },
    }
    this.#writeRequest([parent])
    let written = 0
    while (written < size) {
      const parallel = random.oneIn(3) ? random.between(2, 10) : 1
      const batchSize = Math.min(parallel, size - written)
      const batch = Array.from({ length: batchSize }, (_, index) => this.#nextSubCall(parent, written + index + 1))
      this.#writeBatch(parent, batch)
      written += batchSize
      yield log.take()
    }
    log.wait(random.between(1, 20))
    log.result(parent, random.words(3, 40)).endStep()
  }

  #nextSubCall(parent: Call, numberInParent: number): Call {
    this.#subCallCount++
    return {
      id: `${parent.id}:code:${numberInParent}`,
      name: this.random.pick(TOOLS),
      arguments: { path: `src/file-${this.#subCallCount}.ts` },
    }
  }

  /** Sub-calls that run side by side. */
  #writeBatch(parent: Call, batch: Call[]): void {
    const { log, random } = this
    for (const call of batch) {
      log.wait(random.between(0, 2)).startSubCall(parent, call)
    }
    for (const [index, call] of batch.entries()) {
      // Settles are logged in order, so a quick call behind a slow one settles along with it.
      const settlesWithPrevious = index > 0 && random.oneIn(2)
      if (!settlesWithPrevious) log.wait(random.between(1, 400))
      const payload = this.#payload()
      const isError = random.oneIn(50)
      log.settleSubCall(parent, call, payload, isError)
    }
  }

  /** Mostly a line, at times a screen, rarely a file. */
  #payload(): string {
    const { random } = this
    if (random.oneIn(200)) return random.words(500, 2500)
    if (random.oneIn(10)) return random.words(40, 140)
    const mostWords = this.plan.shape === 'one-parent' ? 56 : 18
    return random.words(1, mostWords)
  }
}

/** A log in pieces of whole lines, so that one of any size can be streamed. Sub-call N names `src/file-N.ts`. */
export function generate(plan: Plan): Generator<string> {
  return new LogGenerator(plan).turns()
}
