// The command line.

import { parseArgs } from 'node:util'
import { Refusal, say } from './words.js'

export interface Options {
  action: 'help' | 'version' | 'json' | 'serve'
  /** Undefined means dsh's own folder. */
  path: string | undefined
  /** 0 means any free port. */
  port: number
  opensBrowser: boolean
}

const FLAGS = {
  json: { type: 'boolean' },
  port: { type: 'string' },
  'no-open': { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const

export const HELP = say(
  `Usage: sublane [options] [log or folder]

Shows an agent's log in the browser, and follows it as it grows.
A folder means the sessions beneath it. With no argument, that is
$DSH_HOME/sessions, or ~/.dsh/sessions.

  --json         print the report, or the list of sessions, as JSON
  --port <n>     serve on this port of 127.0.0.1 (default: any free one)
  --no-open      print the address, and open no browser
  -h, --help     print this help
  -v, --version  print the version`,
  `用法：sublane [选项] [日志或文件夹]

在浏览器中显示智能体的日志，并跟随其增长。
文件夹表示其下的所有会话。不带参数时为
$DSH_HOME/sessions 或 ~/.dsh/sessions。

  --json         以 JSON 输出报告或会话列表
  --port <n>     使用 127.0.0.1 的这个端口（默认：任一空闲端口）
  --no-open      只输出地址，不打开浏览器
  -h, --help     显示本帮助
  -v, --version  显示版本`,
)

export class Misuse extends Refusal {
  constructor(english: string, chinese: string) {
    super(say(`${english} See sublane --help.`, `${chinese}参见 sublane --help。`))
  }
}

function portOf(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text)
  throw new Misuse(`--port takes a number from 0 to 65535, not "${text}".`, `--port 应为 0 到 65535 的数字，而不是“${text}”。`)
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
  if (count > 1) throw new Misuse(`Give one log or folder, not ${count}.`, `只能指定一个日志或文件夹，而不是 ${count} 个。`)
  if (positionals[0] === '') throw new Misuse('The path is empty.', '路径为空。')
  return {
    action: (['help', 'version', 'json'] as const).find(name => values[name]) ?? 'serve',
    path: positionals[0],
    port: portOf(String(values.port ?? 0)),
    opensBrowser: !values['no-open'],
  }
}
