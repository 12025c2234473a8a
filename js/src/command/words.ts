// What the command says to people, in their language.

import { isatty } from 'node:tty'
import { clearProgress } from './progress.js'

/** A failure that the user can put right. It is printed as one line, with no stack. */
export class Refusal extends Error {}

const { LC_ALL, LC_MESSAGES, LANG } = process.env
export const language = /^zh/i.test(LC_ALL || LC_MESSAGES || LANG || Intl.DateTimeFormat().resolvedOptions().locale)
  ? 'zh'
  : 'en'

export const say = (english: string, chinese: string): string => (language === 'zh' ? chinese : english)

/** One line that cannot move a terminal's cursor, change its colours or reorder the text around it. */
export const printable = (text: string): string =>
  text.replace(/\s+/g, ' ').replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\uFFFD')

/** JSON allows these controls unescaped, and a terminal would obey them. */
export const printableJson = (json: string): string =>
  json.replace(/[\x7f-\x9f\p{Bidi_Control}]/gu, control => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`)

const hasColour = process.env.NO_COLOR
  ? false
  : Boolean(process.env.FORCE_COLOR && process.env.FORCE_COLOR !== '0') || (isatty(1) && process.env.TERM !== 'dumb')

/** How results are written. crates/engine/src/wording.rs reads it. */
export interface Wording {
  language: string
  hasColour: boolean
  isJson: boolean
  isMarkdown: boolean
}

export function wordingOf({ isJson, isMarkdown }: { isJson: boolean; isMarkdown: boolean }): Wording {
  return { language, hasColour, isJson, isMarkdown }
}

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code

export function causeOf(error: unknown): string {
  switch (codeOf(error)) {
    case 'ENOENT':
    case 'ENOTDIR':
      return say('There is no such file or folder.', '没有这个文件或文件夹。')
    case 'EACCES':
    case 'EPERM':
      return say('Permission is denied.', '没有权限。')
    case 'ENOSPC':
      return say('The disk is full (ENOSPC).', '磁盘已满（ENOSPC）。')
    default:
      return error instanceof Error ? error.message : String(error)
  }
}

/** Does some work, and names the file in a failure that does not name one yet. */
export function about<Value>(path: string, work: () => Value): Value {
  try {
    return work()
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(`${path}: ${causeOf(error)}`)
  }
}

export function warn(message: string): void {
  clearProgress()
  process.stderr.write(`sublane: ${printable(message)}\n`)
}

/** Local time, as `2026-03-01 14:05`. */
export function minuteOf(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ')
}
