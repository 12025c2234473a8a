// The command line.

import { parseArgs } from 'node:util'
import { Refusal, say } from './words.js'

const EXPORT_KINDS = ['chrome', 'svg', 'snapshot', 'html']

const LIMITED_FIGURES = ['time', 'tokens', 'cost', 'failures'] as const

/** By how much a figure may grow from the base's. */
export interface Limit {
  figure: (typeof LIMITED_FIGURES)[number]
  percent: number
}

export interface Options {
  action: 'help' | 'version' | 'compare' | 'summary' | 'search' | 'json' | 'export' | 'serve'
  /** Undefined means the agents' own folders. */
  path: string | undefined
  wantsAll: boolean
  usesCache: boolean
  isJson: boolean
  isMarkdown: boolean
  /** The log to compare with. Empty unless the action is `compare`. */
  base: string
  limits: Limit[]
  search: string | undefined
  /** 0 means any free port. */
  port: number
  opensBrowser: boolean
  /** Empty unless the action is `export`. */
  exportKind: string
  /** Undefined means standard output. */
  output: string | undefined
  turn: number | undefined
  withPayloads: boolean
  /** The file of a table of prices. */
  prices: string | undefined
}

const FLAGS = {
  json: { type: 'boolean' },
  summary: { type: 'boolean' },
  markdown: { type: 'boolean' },
  compare: { type: 'string' },
  'fail-over': { type: 'string', multiple: true },
  all: { type: 'boolean' },
  search: { type: 'string' },
  'no-cache': { type: 'boolean' },
  export: { type: 'string' },
  output: { type: 'string' },
  turn: { type: 'string' },
  'without-payloads': { type: 'boolean' },
  prices: { type: 'string' },
  port: { type: 'string' },
  'no-open': { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const

export const HELP = say(
  `Usage: sublane [options] [log or folder]

Shows an agent's log in the browser, and follows it as it grows.
A folder means the sessions beneath it. With no argument, those in each
agent's own folder.

  --json           print the report, or the list of sessions, as JSON
  --all            with --json: list subagents' logs and copies too
  --search <text>  print the rows that hold a text, in every session
  --prices <file>  your own prices, which go before the list prices
  --no-cache       neither read nor write the cache of the sessions' figures
  --port <n>       serve on this port of 127.0.0.1 (default: any free one)
  --no-open        print the address, and open no browser
  -h, --help       print this help
  -v, --version    print the version

  --summary               print where the log's time went
  --compare <base>        print how the log differs from this one
  --markdown              print the summary or the comparison as Markdown
  --fail-over <name=n%>   with --compare: exit with 3 if time, tokens, cost or
                          failures grew by more than n%; can be repeated

  --export <kind>     write the log as chrome, svg, snapshot or html
  --output <file>     to this file (default: standard output)
  --turn <n>          with svg: only this turn
  --without-payloads  with html: leave out all text but tool names`,
  `用法：sublane [选项] [日志或文件夹]

在浏览器中显示智能体的日志，并跟随其增长。
文件夹表示其下的所有会话。不带参数时为各智能体自己的文件夹。

  --json           以 JSON 输出报告或会话列表
  --all            与 --json 同用：同时列出子智能体的日志和副本
  --search <文本>  在所有会话中查找含有该文本的行
  --prices <文件>  自己的价格表，优先于标价
  --no-cache       不读写会话数据的缓存
  --port <n>       使用 127.0.0.1 的这个端口（默认：任一空闲端口）
  --no-open        只输出地址，不打开浏览器
  -h, --help       显示本帮助
  -v, --version    显示版本

  --summary               输出日志的时间去向
  --compare <基准>        输出日志与这份基准日志的差异
  --markdown              以 Markdown 输出摘要或比较
  --fail-over <名称=n%>   与 --compare 同用：time、tokens、cost 或 failures
                          增长超过 n% 时以状态 3 退出；可重复

  --export <类型>     将日志导出为 chrome、svg、snapshot 或 html
  --output <文件>     写入这个文件（默认：标准输出）
  --turn <n>          用于 svg：只导出这一轮
  --without-payloads  用于 html：除工具名外不含任何文本`,
)

export class Misuse extends Refusal {
  constructor(english: string, chinese: string) {
    super(say(`${english} See sublane --help.`, `${chinese}参见 sublane --help。`))
  }
}

function portOf(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text)
  throw new Misuse(
    `--port takes a number from 0 to 65535, not "${text}".`,
    `--port 应为 0 到 65535 的数字，而不是“${text}”。`,
  )
}

function turnOf(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text)
  throw new Misuse(`--turn takes a turn's number, not "${text}".`, `--turn 应为轮次编号，而不是“${text}”。`)
}

/** An option that would do nothing is refused: with --without-payloads, that would give away what was to be left out. */
function checkExport(values: Record<string, unknown>, path: string | undefined): void {
  const kind = values.export as string | undefined
  if (kind !== undefined && !EXPORT_KINDS.includes(kind)) {
    throw new Misuse(
      `--export takes chrome, svg, snapshot or html, not "${kind}".`,
      `--export 应为 chrome、svg、snapshot 或 html，而不是“${kind}”。`,
    )
  }
  const needs = (name: string, needed: string) =>
    new Misuse(`--${name} needs ${needed}.`, `--${name} 需要与 ${needed} 同用。`)
  if ('without-payloads' in values && kind !== 'html') throw needs('without-payloads', '--export html')
  if ('turn' in values && kind !== 'svg') throw needs('turn', '--export svg')
  if ('output' in values && !kind) throw needs('output', '--export')
  if (!kind) return
  const other = ['json', 'port', 'prices', 'search'].find(name => name in values)
  if (other) throw new Misuse(`--export does not go with --${other}.`, `--export 不能与 --${other} 同用。`)
  if (path === undefined) throw new Misuse('--export needs a log.', '--export 需要一个日志。')
  // Otherwise `--output --without-payloads` would write every payload to a file of that name.
  if (/^(-|$)/.test(String(values.output))) throw new Misuse('--output needs a file name.', '--output 需要一个文件名。')
}

function limitOf(text: string): Limit {
  const [, name, percent] = /^(\w+)=(\d{1,9}(?:\.\d+)?)%$/.exec(text) ?? []
  const figure = LIMITED_FIGURES.find(figure => figure === name)
  if (figure) return { figure, percent: Number(percent) }
  throw new Misuse(
    `--fail-over takes time, tokens, cost or failures with a percentage, as in time=20%, not "${text}".`,
    `--fail-over 应为 time、tokens、cost 或 failures 加百分比（如 time=20%），而不是“${text}”。`,
  )
}

/** The options that print something about one log. */
function checkPrinting(values: Record<string, unknown>, path: string | undefined): void {
  if ('fail-over' in values && !('compare' in values))
    throw new Misuse('--fail-over needs --compare.', '--fail-over 需要与 --compare 同用。')
  if (/^(-|$)/.test(String(values.compare)))
    throw new Misuse('--compare needs the path of a log.', '--compare 需要一个日志的路径。')
  const clashes = { compare: ['summary'], summary: ['json'], markdown: ['json'] }
  for (const [name, own] of Object.entries(clashes).filter(([name]) => name in values)) {
    const other = [...own, 'export', 'search', 'port'].find(other => other in values)
    if (other) throw new Misuse(`--${name} does not go with --${other}.`, `--${name} 不能与 --${other} 同用。`)
    if (path === undefined) throw new Misuse(`--${name} needs a log.`, `--${name} 需要一个日志。`)
  }
}

export function readOptions(args: string[]): Options {
  // Strict parsing has its own messages, in English only.
  const { values, positionals, tokens } = parseArgs({ args, options: FLAGS, strict: false, tokens: true })
  for (const token of tokens) {
    if (token.kind !== 'option') continue
    const { name, rawName, value } = token
    if (!Object.hasOwn(FLAGS, name)) throw new Misuse(`There is no option ${rawName}.`, `没有 ${rawName} 这个选项。`)
    const needsValue = FLAGS[name as keyof typeof FLAGS].type === 'string'
    if (needsValue && value === undefined) throw new Misuse(`${rawName} needs a value.`, `${rawName} 需要一个值。`)
    if (!needsValue && value !== undefined) throw new Misuse(`${rawName} takes no value.`, `${rawName} 不接受值。`)
  }
  const count = positionals.length
  if (count > 1)
    throw new Misuse(`Give one log or folder, not ${count}.`, `只能指定一个日志或文件夹，而不是 ${count} 个。`)
  if (positionals[0] === '') throw new Misuse('The path is empty.', '路径为空。')
  if (String(values.search).trim() === '') throw new Misuse('--search needs some text.', '--search 需要一段文本。')
  if (!values.help && !values.version) {
    checkPrinting(values, positionals[0])
    checkExport(values, positionals[0])
  }
  return {
    action:
      (['help', 'version', 'compare', 'summary', 'search', 'json', 'export'] as const).find(name => values[name]) ??
      (values.markdown ? 'summary' : 'serve'),
    path: positionals[0],
    wantsAll: Boolean(values.all),
    usesCache: !values['no-cache'],
    isJson: Boolean(values.json),
    isMarkdown: Boolean(values.markdown),
    base: String(values.compare ?? ''),
    limits: ((values['fail-over'] ?? []) as string[]).map(limitOf),
    search: values.search as string | undefined,
    port: portOf(String(values.port ?? 0)),
    opensBrowser: !values['no-open'],
    exportKind: String(values.export ?? ''),
    output: values.output as string | undefined,
    turn: values.turn === undefined ? undefined : turnOf(String(values.turn)),
    withPayloads: !values['without-payloads'],
    prices: values.prices as string | undefined,
  }
}
