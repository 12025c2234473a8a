// How the engine is to write a result: its language, colour and format.

import { isatty } from 'node:tty'
import { language } from './language.js'
import type { CommandOptions } from './options.js'
import { STANDARD_OUTPUT } from './output.js'

/** What crates/engine/src/wording.rs reads. */
export interface Wording {
  language: string
  hasColour: boolean
  isJson: boolean
  isMarkdown: boolean
}

export function takesColour(descriptor: number): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env
  if (NO_COLOR) return false
  if (FORCE_COLOR && FORCE_COLOR !== '0') return true
  return isatty(descriptor) && TERM !== 'dumb'
}

const hasColour = takesColour(STANDARD_OUTPUT)

export function wordingOf({ isJson, isMarkdown }: CommandOptions): Wording {
  return { language, hasColour, isJson, isMarkdown }
}
