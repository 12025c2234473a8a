// `--summary`: a run in a few lines, for a terminal or as Markdown.

import { withLog } from './family.js'
import type { Options } from './options.js'
import { print } from './output.js'
import type { Prices } from './prices.js'
import { oneLogAt } from './target.js'
import { language, styled } from './words.js'

/** Its text holds no control character. */
interface Line {
  style: Parameters<typeof styled>[0] | null
  text: string
}

export function printSummary(options: Options, prices: Prices): void {
  const summary = withLog(oneLogAt(options.path ?? '', options, prices), open => {
    if (options.isMarkdown) return open.summaryMarkdown(prices.table, language)
    const lines: Line[] = JSON.parse(open.summaryLines(prices.table, language))
    return lines.map(({ style, text }) => `${style ? styled(style, text) : text}\n`).join('')
  })
  print(summary)
}
