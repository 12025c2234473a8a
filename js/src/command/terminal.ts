// Makes text safe for a terminal, and prints warnings.

import { clearProgress } from './progress.js'

/** One line that cannot move a terminal's cursor, change its colours or reorder the text around it. */
export function printable(text: string): string {
  const oneLine = text.replace(/\s+/g, ' ')
  return oneLine.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\uFFFD')
}

/** Escapes the controls that JSON allows unescaped, and that a terminal would obey. */
export function printableJson(json: string): string {
  return json.replace(/[\x7f-\x9f\p{Bidi_Control}]/gu, unicodeEscapeOf)
}

function unicodeEscapeOf(character: string): string {
  const hex = character.charCodeAt(0).toString(16)
  return `\\u${hex.padStart(4, '0')}`
}

export function warn(message: string): void {
  clearProgress()
  process.stderr.write(`sublane: ${printable(message)}\n`)
}
