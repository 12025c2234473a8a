// Reads the command line.

import { parseArgs } from 'node:util'
import { checkFlags, checkToken, type FlagValues, LAST_FLAG } from './check-flags.js'
import { UsageError } from './errors.js'
import { type Narrowing, narrowingOf } from './narrowing.js'

const MAX_PORT = 65_535
const LIMITED_FIGURES = ['time', 'tokens', 'cost', 'failures'] as const
const MEASURES = ['time', 'cost', 'tokens']
const WORK_KEYS = ['day', 'project', 'model', 'agent']

/** By how much a figure may grow from the base's. */
export interface Limit {
  figure: (typeof LIMITED_FIGURES)[number]
  percent: number
}

export type Action = (typeof ACTION_FLAGS)[number] | 'serve'

/** The logs that a command line means. */
export interface LogChoice {
  /** None means the agents' own folders. */
  paths: string[]
  /** Only the newest session there is meant. */
  isLast: boolean
}

export interface CommandOptions {
  action: Action
  logs: LogChoice
  /** The list of sessions includes subagents' logs and copies, and nothing of a row is cut. */
  printsAll: boolean
  keepsSecrets: boolean
  usesCache: boolean
  isJson: boolean
  isMarkdown: boolean
  isCsv: boolean
  /** Empty unless the action is `profile`. */
  measure: string
  /** Empty unless the action is `by`. */
  workKeys: string[]
  narrowing: Narrowing
  /** What to compare with, if the action is `compare`. */
  base: LogChoice
  /** As the views number it. Empty unless the action is `row`. */
  row: string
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
  pricesPath: string | undefined
}

const FLAGS = {
  json: { type: 'boolean' },
  summary: { type: 'boolean' },
  markdown: { type: 'boolean' },
  csv: { type: 'boolean' },
  profile: { type: 'string' },
  by: { type: 'string' },
  since: { type: 'string' },
  until: { type: 'string' },
  project: { type: 'string' },
  last: { type: 'boolean' },
  row: { type: 'string' },
  'keep-secrets': { type: 'boolean' },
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

/** The flags that choose an action. Of several, the first in this list wins. */
const ACTION_FLAGS = [
  'help',
  'version',
  'compare',
  'summary',
  'profile',
  'by',
  'row',
  'search',
  'json',
  'export',
] as const

export function readOptions(args: string[]): CommandOptions {
  // Strict parsing has its own messages, in English only.
  const { values, positionals, tokens } = parseArgs({ args, options: FLAGS, strict: false, tokens: true })
  for (const token of tokens) {
    if (token.kind === 'option') checkToken(token, FLAGS)
  }
  if (positionals.includes('')) throw new UsageError('The path is empty.', '路径为空。')
  if (String(values.search).trim() === '') throw new UsageError('--search needs some text.', '--search 需要一段文本。')
  if (!values.help && !values.version) checkFlags(values, positionals)
  const limitTexts = (values['fail-over'] ?? []) as string[]
  return {
    action: actionOf(values),
    logs: { paths: positionals, isLast: Boolean(values.last) },
    printsAll: Boolean(values.all),
    keepsSecrets: Boolean(values['keep-secrets']),
    usesCache: !values['no-cache'],
    isJson: Boolean(values.json),
    isMarkdown: Boolean(values.markdown),
    isCsv: Boolean(values.csv),
    measure: values.profile === undefined ? '' : measureOf(String(values.profile)),
    workKeys: values.by === undefined ? [] : workKeysOf(String(values.by)),
    narrowing: narrowingOf(values),
    base: baseOf(String(values.compare ?? '')),
    row: values.row === undefined ? '' : rowOf(String(values.row)),
    limits: limitTexts.map(limitOf),
    search: values.search as string | undefined,
    port: portOf(String(values.port ?? 0)),
    opensBrowser: !values['no-open'],
    exportKind: String(values.export ?? ''),
    output: values.output as string | undefined,
    turn: values.turn === undefined ? undefined : turnOf(String(values.turn)),
    withPayloads: !values['without-payloads'],
    pricesPath: values.prices as string | undefined,
  }
}

function baseOf(text: string): LogChoice {
  return text === LAST_FLAG ? { paths: [], isLast: true } : { paths: [text], isLast: false }
}

function measureOf(text: string): string {
  if (MEASURES.includes(text)) return text
  throw new UsageError(
    `--profile takes time, cost or tokens, not "${text}".`,
    `--profile 应为 time、cost 或 tokens，而不是“${text}”。`,
  )
}

function workKeysOf(text: string): string[] {
  const keys = text.split(',').map(key => key.trim())
  const unknown = keys.find(key => !WORK_KEYS.includes(key))
  if (unknown === undefined) return [...new Set(keys)]
  throw new UsageError(
    `--by takes day, project, model or agent, or several with commas, not "${unknown}".`,
    `--by 应为 day、project、model 或 agent（多个用逗号分隔），而不是“${unknown}”。`,
  )
}

function rowOf(text: string): string {
  const number = text.replace(/^#/, '')
  if (/^(\S+\.)?\d{1,9}$/.test(number)) return number
  throw new UsageError(
    `--row takes a row's number, such as 12 or 5.2, not "${text}".`,
    `--row 应为行号（如 12 或 5.2），而不是“${text}”。`,
  )
}

function actionOf(values: FlagValues): Action {
  const action = ACTION_FLAGS.find(name => values[name])
  if (action) return action
  return values.markdown ? 'summary' : 'serve'
}

function limitOf(text: string): Limit {
  const [, name, percent] = /^(\w+)=(\d{1,9}(?:\.\d+)?)%$/.exec(text) ?? []
  const figure = LIMITED_FIGURES.find(figure => figure === name)
  if (figure) return { figure, percent: Number(percent) }
  throw new UsageError(
    `--fail-over takes time, tokens, cost or failures with a percentage, as in time=20%, not "${text}".`,
    `--fail-over 应为 time、tokens、cost 或 failures 加百分比（如 time=20%），而不是“${text}”。`,
  )
}

function portOf(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MAX_PORT) return Number(text)
  throw new UsageError(
    `--port takes a number from 0 to ${MAX_PORT}, not "${text}".`,
    `--port 应为 0 到 ${MAX_PORT} 的数字，而不是“${text}”。`,
  )
}

function turnOf(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text)
  throw new UsageError(`--turn takes a turn's number, not "${text}".`, `--turn 应为轮次编号，而不是“${text}”。`)
}
