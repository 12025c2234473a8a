// The failures that the command reports, and the words for their causes.

import { messageOf } from '../errors.js'
import { say } from './language.js'
import { warn } from './terminal.js'

const FAILURE_STATUS = 1
const USAGE_STATUS = 2

/** A failure that the user can put right. The command prints it as one line, with no stack. */
export class UserError extends Error {}

/** A mistake in the command line. */
export class UsageError extends UserError {
  constructor(english: string, chinese: string) {
    super(say(`${english} See sublane --help.`, `${chinese}参见 sublane --help。`))
  }
}

/** Prints a failure that the user can put right, and sets the exit status. Any other is thrown again. */
export function reportFailure(error: unknown): void {
  if (!(error instanceof UserError)) throw error
  warn(error.message)
  process.exitCode = error instanceof UsageError ? USAGE_STATUS : FAILURE_STATUS
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code
}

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
      return messageOf(error)
  }
}

/** Does some work, and names the file in a failure that does not name one yet. */
export function withPathInErrors<Value>(path: string, work: () => Value): Value {
  try {
    return work()
  } catch (error) {
    if (error instanceof UserError) throw error
    throw new UserError(`${path}: ${causeOf(error)}`)
  }
}
