// Reads the command line of `sublane record`.

import { parseArgs } from 'node:util'
import { checkToken, isEmptyOrFlag } from '../check-flags.js'
import { UsageError } from '../errors.js'

const FLAGS = {
  output: { type: 'string' },
  'no-open': { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const

export interface RecordOptions {
  program: string
  parameters: string[]
  /** Undefined means the state folder. */
  output: string | undefined
  opensBrowser: boolean
}

/** Undefined if help is asked for. All that follows `--`, or the first word that is no option, is the command. */
export function readRecordOptions(args: string[]): RecordOptions | undefined {
  const parse = (words: string[]) => parseArgs({ args: words, options: FLAGS, strict: false, tokens: true })
  const boundary = parse(args).tokens.find(token => token.kind !== 'option')
  const ownCount = boundary?.index ?? args.length
  const { values, tokens } = parse(args.slice(0, ownCount))
  for (const token of tokens) {
    if (token.kind === 'option') checkToken(token, FLAGS)
  }
  if (values.help) return undefined
  if (isEmptyOrFlag(values.output)) throw new UsageError('--output needs a file name.', '--output 需要一个文件名。')
  const [program, ...parameters] = args.slice(boundary?.kind === 'option-terminator' ? ownCount + 1 : ownCount)
  if (!program) {
    throw new UsageError(
      'record needs a command, as in: sublane record -- claude.',
      'record 需要一条命令，如：sublane record -- claude。',
    )
  }
  return { program, parameters, output: values.output as string | undefined, opensBrowser: !values['no-open'] }
}
