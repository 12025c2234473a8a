// A run with made-up secrets in it.

import { LogWriter } from '../../bench/log-writer.js'
import { programTurn } from './story.js'

/** Every secret repeats this, so that a part of one is seen too. */
export const SECRET_MARKER = '9f3c7b'
export const GITHUB_TOKEN = `ghp_${SECRET_MARKER.repeat(6)}`
const PASSWORD = SECRET_MARKER.repeat(3)

/** It has two secrets. The text of cell 3, a slow call that fails, is cut in the middle of one. */
export function logWithSecrets(): string {
  const log = programTurn(new LogWriter(), 'Deploy', call => {
    call('bash', `${'push '.repeat(8)}${GITHUB_TOKEN}`, 9000, `postgres://app:${PASSWORD}@db refused`, true)
  })
  return log.take().replace('"Deploy"', `"Deploy with ${GITHUB_TOKEN}"`)
}
