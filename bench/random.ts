// Seeded random numbers and words, so that a generated log is the same each time.

// Quotes, escapes and text beyond ASCII all cost a reader time, so they are in the mix.
const WORDS =
  'const return import value index parse error "name" test build cache src/lib.rs 42 => {} \n \n naïve 日志'.split(' ')

const MULTIPLIER = 1664525
const INCREMENT = 1013904223

export class Random {
  #state: number

  constructor(seed: number) {
    this.#state = seed >>> 0
  }

  /** A whole number from `least` to `most`, from the high bits of a linear congruential generator. */
  between(least: number, most: number): number {
    this.#state = (Math.imul(this.#state, MULTIPLIER) + INCREMENT) >>> 0
    const fraction = this.#state / 2 ** 32
    return least + Math.floor(fraction * (most - least + 1))
  }

  oneIn(count: number): boolean {
    return this.between(1, count) === 1
  }

  pick<Item>(items: Item[]): Item {
    return items[this.between(0, items.length - 1)] as Item
  }

  words(least: number, most: number): string {
    const count = this.between(least, most)
    return Array.from({ length: count }, () => this.pick(WORDS)).join(' ')
  }
}
