// Times a call without taking part in it.

/** The log's stamps are `Date.now()`, and the reader allows this much between them and a true time. */
const SLACK_MILLISECONDS = 2

/** Starts on the log's clock. The finer one gives the length, unless they part, as when the machine sleeps. */
function startClock(): () => { start: number; end: number } {
  const start = Date.now()
  const origin = performance.now()
  return () => {
    const end = start + (performance.now() - origin)
    const wallEnd = Date.now()
    return { start, end: Math.abs(end - wallEnd) < SLACK_MILLISECONDS ? end : wallEnd }
  }
}

/** Returns the very value that `call` returns, so dsh waits for nothing of ours and sees no failure of ours. */
export function timeCall<Result>(
  call: () => Result,
  record: (span: { start: number; end: number }) => void,
  fail: (error: unknown) => void,
): Result {
  const stop = startClock()
  const result = call()
  const settled = () => record(stop())
  Promise.resolve(result).then(settled, settled).catch(fail)
  return result
}
