// A log with tokens, and prices for it.

import { LogWriter } from '../../bench/log-writer.js'

export const HOME_MADE_PRICES = JSON.stringify({
  'home-made': { input_mtok: 10, cache_read_mtok: 1, output_mtok: 100 },
})

/** Five requests of a model that has no list price. The fourth misses the cache, and the second result is large. */
export function cachedRun(): string {
  const log = new LogWriter().startTurn('Read it all')
  const usages = [
    [20_000, 0],
    [500, 20_000],
    [30_000, 20_500],
    [51_000, 0],
    [300, 51_000],
  ]
  for (const [place, [inputTokens = 0, cacheReadTokens = 0]] of usages.entries()) {
    const call = { id: `call-${place}`, name: 'read', arguments: { file_path: `/project/part-${place}.txt` } }
    log.startStep().wait(100).reply('', [call], { inputTokens, cacheReadTokens, outputTokens: 100 })
    log
      .wait(10)
      .result(call, place === 1 ? 'word '.repeat(24_000) : 'short')
      .endStep()
  }
  return log
    .endTurn()
    .take()
    .replaceAll(
      '"role":"assistant"',
      '"role":"assistant","source":{"kind":"model","provider":"home","model":"home-made"}',
    )
}
