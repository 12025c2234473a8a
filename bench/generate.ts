// Seeded logs shaped like real ones, at about 730 bytes per sub-call.

import { type Call, LogWriter } from './log-writer.js'

export const SHAPES = ['many-turns', 'one-parent'] as const

export interface Plan {
  subCalls: number
  shape: (typeof SHAPES)[number]
  seed?: number
}

const TOOLS = ['read', 'read', 'grep', 'bash', 'glob', 'edit']
// Quotes, escapes and text beyond ASCII all cost a reader time, so they are in the mix.
const WORDS =
  'const return import value index parse error "name" test build cache src/lib.rs 42 => {} \n \n naïve 日志'.split(' ')

export class Random {
  #state: number

  constructor(seed: number) {
    this.#state = seed >>> 0
  }

  /** A whole number from `least` to `most`, from the high bits of a linear congruential generator. */
  between(least: number, most: number): number {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0
    return least + Math.floor((this.#state / 2 ** 32) * (most - least + 1))
  }

  oneIn(count: number): boolean {
    return this.between(1, count) === 1
  }

  pick(items: string[]): string {
    return items[this.between(0, items.length - 1)] ?? ''
  }

  words(least: number, most: number): string {
    return Array.from({ length: this.between(least, most) }, () => this.pick(WORDS)).join(' ')
  }
}

class Run {
  readonly log = new LogWriter()
  readonly random: Random
  #programs = 0
  #subCalls = 0

  constructor(readonly plan: Plan) {
    this.random = new Random(plan.seed ?? 1)
  }

  *turns(): Generator<string> {
    const { log, random, plan } = this
    do {
      log.startTurn(random.words(5, 30))
      for (let steps = random.between(1, 3); steps > 0 && this.#subCalls < plan.subCalls; steps--) {
        const size = plan.shape === 'one-parent' ? plan.subCalls : random.between(5, 75)
        yield* this.#program(Math.min(size, plan.subCalls - this.#subCalls))
      }
      this.#request([])
      yield log.endStep().endTurn().wait(random.between(2000, 60_000)).take()
    } while (this.#subCalls < plan.subCalls)
  }

  #request(calls: Call[]): void {
    const { log, random } = this
    const pieces = Array.from({ length: random.between(4, 16) }, () => `${random.words(1, 3)} `)
    log.startStep().wait(random.between(200, 1500))
    for (const piece of pieces) log.chunk(piece).wait(random.between(0, 45))
    log.reply(pieces.join(''), calls, {
      inputTokens: random.between(100, 4000),
      cacheReadTokens: random.between(0, 60_000),
      outputTokens: random.between(20, 600),
    })
  }

  *#program(size: number): Generator<string> {
    const { log, random } = this
    const id = `call_${++this.#programs}`
    const parent = { id, name: 'run_code', arguments: { description: random.words(2, 5), code: random.words(20, 80) } }
    this.#request([parent])
    for (let done = 0; done < size;) {
      const width = Math.min(random.oneIn(3) ? random.between(2, 10) : 1, size - done)
      const batch = Array.from({ length: width }, () => ({
        id: `${id}:code:${++done}`,
        name: random.pick(TOOLS),
        arguments: { path: `src/file-${++this.#subCalls}.ts` },
      }))
      for (const call of batch) log.wait(random.between(0, 2)).startSubCall(parent, call)
      for (const [place, call] of batch.entries()) {
        // Settles are logged in order, so a quick call behind a slow one settles along with it.
        log.wait(place > 0 && random.oneIn(2) ? 0 : random.between(1, 400))
        log.settleSubCall(parent, call, this.#payload(), random.oneIn(50))
      }
      yield log.take()
    }
    log.wait(random.between(1, 20)).result(parent, random.words(3, 40)).endStep()
  }

  /** Mostly a line, at times a screen, rarely a file. */
  #payload(): string {
    const { random } = this
    const longest = this.plan.shape === 'one-parent' ? 56 : 18
    if (random.oneIn(200)) return random.words(500, 2500)
    return random.oneIn(10) ? random.words(40, 140) : random.words(1, longest)
  }
}

/** A log in pieces of whole lines, so that one of any size can be streamed. Sub-call N names `src/file-N.ts`. */
export function generate(plan: Plan): Generator<string> {
  return new Run(plan).turns()
}
