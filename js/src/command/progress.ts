// Shows how far long work has come, on a terminal only.

import { isMainThread } from 'node:worker_threads'
import { say } from './language.js'

/** A command that ends sooner than this shows no progress. */
const QUIET_MILLISECONDS = 400
const INTERVAL_MILLISECONDS = 100
const ERASE_LINE = '\r\u001b[K'

let shownAt = 0
let isShown = false

/** Must be called before anything else is printed. */
export function clearProgress(): void {
  if (isShown) process.stderr.write(ERASE_LINE)
  isShown = false
}

/** `describe` is called only when a line is due. */
export function showProgress(describe: () => string): void {
  const now = performance.now()
  if (!isMainThread || now < QUIET_MILLISECONDS || now - shownAt < INTERVAL_MILLISECONDS) return
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return
  process.stderr.write(ERASE_LINE + describe())
  shownAt = now
  isShown = true
}

export function showUnreadCount(count: number): void {
  showProgress(() => say(`Reading the sessions: ${count} to go`, `正在读取会话，还剩 ${count} 个`))
}
