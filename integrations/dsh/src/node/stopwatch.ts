// Times a call without taking part in it.

/** The log's stamps are `Date.now()`, and the reader allows this much between them and a true time. */
const SLACK_MILLISECONDS = 2

/** In epoch milliseconds. */
export interface CallSpan {
  start: number
  end: number
}

/**
 * Returns a function that stops the clock. The start is on the log's clock. The finer clock gives the length, unless
 * the two disagree, as when the machine sleeps.
 */
function startClock(): () => CallSpan {
  const start = Date.now()
  const fineStart = performance.now()
  return () => {
    const fineEnd = start + (performance.now() - fineStart)
    const wallEnd = Date.now()
    const clocksAgree = Math.abs(fineEnd - wallEnd) < SLACK_MILLISECONDS
    return { start, end: clocksAgree ? fineEnd : wallEnd }
  }
}

/** Returns the very value that `call` returns, so dsh waits for nothing of ours and sees no failure of ours. */
export function timeCall<Result>(
  call: () => Result,
  record: (span: CallSpan) => void,
  onRecordFailure: (error: unknown) => void,
): Result {
  const stopClock = startClock()
  const result = call()
  const onSettled = () => record(stopClock())
  Promise.resolve(result).then(onSettled, onSettled).catch(onRecordFailure)
  return result
}
