// `--compare`: how a log differs from a base, as text, Markdown or JSON.
import type { Change, Comparison } from '../comparison.js'
import { Compared, ComparedRun } from '../engine.js'
import { withLog } from './family.js'
import { judge } from './limits.js'
import type { Options } from './options.js'
import { print } from './output.js'
import type { Prices } from './prices.js'
import { oneLogAt } from './target.js'
import { language, printable, printableJson, say, styled, warn } from './words.js'

interface Line {
  name: string
  detail: string
  figures: [string, string]
  change: string
  direction: Change['direction']
}

/** As src/element/compare.rs words it. */
interface Worded {
  sheet: { tables: [string, Line[]][]; differences: [string, [string, string]][]; remarks: string[] }
  calls: { line: Line; depth: number; sign: string; marks: string[] }[]
  unlisted: number
}

/** A line whose name has an indent and a sign before it, and marks after it. */
type Row = Line & { lead?: string; marks?: string[] }

interface Layout {
  pair(name: string, texts: [string, string]): string
  table(name: string, rows: Row[]): string
}

const DEEPEST_INDENT = 8
const DETAIL_CHARACTERS = 80
const [BASE, OTHER, CHANGE] = [say('Base', '基准'), say('Other', '对比'), say('Change', '变化')]

function cut(text: string): string {
  const characters = [...printable(text)]
  return characters.length > DETAIL_CHARACTERS ? `${characters.slice(0, DETAIL_CHARACTERS - 1).join('')}…` : characters.join('')
}

/** Only our own words are padded, and of those only Chinese is two columns wide. */
const widthOf = (text: string) => text.length + (text.match(/\p{Script=Han}/gu)?.length ?? 0)

/** Names come last, so that a long one does not push the figures out of line. */
const TEXT: Layout = {
  pair: (name, [base, other]) => `${styled('bold', name)}\n  ${BASE.padEnd(OTHER.length)}  ${printable(base)}\n  ${OTHER}  ${printable(other)}`,
  table(name, rows) {
    const cells = [[BASE, OTHER, CHANGE], ...rows.map(row => [...row.figures, row.change])]
    const widths = [0, 1, 2].map(column => cells.reduce((widest, row) => Math.max(widest, widthOf(row[column] ?? '')), 0))
    const [head = [], ...body] = cells.map(row => row.map((cell, column) => ' '.repeat((widths[column] ?? 0) - widthOf(cell)) + cell))
    const lines = rows.map(({ name, detail, direction, lead = '', marks = [] }, place) => {
      const [base, other, change = ''] = body[place] ?? []
      const colour = direction === 'more' ? 'red' : direction === 'less' ? 'green' : 'dim'
      const notes = [detail && styled('dim', cut(detail)), ...marks.map(mark => styled('yellow', `[${mark}]`))].filter(Boolean)
      return ['', base, other, styled(colour, change), lead + cut(name), ...notes].join('  ')
    })
    return [styled('bold', name), styled('dim', ['', ...head].join('  ')), ...lines].join('\n')
  },
}

/** A log's text goes in a code span, where it can be no link, picture, tag or mention. */
function code(text: string): string {
  const fence = '`'.repeat(1 + (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0))
  const space = fence.length > 1 ? ' ' : ''
  return text.trim() && `${fence}${space}${printable(text)}${space}${fence}`
}

const MARKDOWN: Layout = {
  pair: (name, [base, other]) => `**${name}**\n\n- ${BASE}: ${code(base)}\n- ${OTHER}: ${code(other)}`,
  table(name, rows) {
    // A backslash before a bar would take away that bar's own.
    const inCell = (text: string) => code(cut(text)).replace(/(\\?)\|/g, (_, slash) => `${slash && '\\ '}\\|`)
    const lines = rows.map(({ name, detail, figures, change, lead = '', marks = [] }) => {
      const words = [lead.replaceAll('  ', '&emsp;') + inCell(name), inCell(detail), ...marks.map(mark => `**${mark}**`)]
      return [words.filter(Boolean).join(' '), ...[...figures, change].map(figure => figure.replace(/[~$<]/g, '\\$&'))]
    })
    return [[name, BASE, OTHER, CHANGE], ['---', '--:', '--:', '--:'], ...lines].map(cells => `| ${cells.join(' | ')} |`).join('\n')
  },
}

function laidOut(layout: Layout, paths: [string, string], { sheet, calls, unlisted }: Worded): string {
  const rows = calls.map(({ line, depth, sign, marks }) => ({ ...line, marks, lead: `${'  '.repeat(Math.min(depth, DEEPEST_INDENT))}${sign || ' '} ` }))
  const tables = (tables: [string, Row[]][]) => tables.filter(([, rows]) => rows.length > 0).map(([name, rows]) => layout.table(name, rows))
  const blocks = [
    layout.pair(say('Runs', '运行'), paths),
    ...tables(sheet.tables),
    ...sheet.differences.map(([name, texts]) => layout.pair(name, texts)),
    ...tables([[say('Calls', '调用'), rows]]),
    ...(unlisted > 0 ? [say(`Calls not listed: ${unlisted}. --json gives them all.`, `另有 ${unlisted} 个调用未列出，可用 --json 查看。`)] : []),
    ...sheet.remarks,
  ]
  return `${blocks.join('\n\n')}\n`
}

export function printComparison(options: Options, prices: Prices): void {
  const read = (path: string) =>
    withLog(oneLogAt(path, options, prices), open => {
      const count = open.warnings()
      if (count > 0) warn(`${path}: ${say(`Warnings while reading: ${count}. --json without --compare lists them.`, `读取时有 ${count} 条警告，可单独用 --json 查看。`)}`)
      return ComparedRun.ofLog(open, prices.table)
    })
  const { base, path = '', isJson, isMarkdown, limits } = options
  const compared = new Compared(read(base), read(path))
  if (isJson) print(`${printableJson(compared.data(true))}\n`)
  else print(laidOut(isMarkdown ? MARKDOWN : TEXT, [base, path], JSON.parse(compared.words(language)) as Worded))

  if (limits.length === 0) return
  const figures = JSON.parse(compared.data(false)) as Comparison
  const verdicts = limits.map(limit => judge(limit, figures[limit.figure]))
  for (const { text } of verdicts) warn(text)
  process.exitCode = Math.max(0, ...verdicts.map(({ status }) => status))
}
