// Masks the secrets in what is made to be sent, and says so.

import type { OpenLog } from './engine.js'
import { say } from './language.js'
import type { CommandOptions } from './options.js'
import { warn } from './terminal.js'

export function maskUnlessKept(openLog: OpenLog, name: string, { keepsSecrets }: CommandOptions): void {
  if (!keepsSecrets) warnOfMasks(name, openLog.maskSecrets())
}

export function warnOfMasks(name: string, count: number): void {
  if (count === 0) return
  const secrets = count === 1 ? 'secret' : 'secrets'
  const message = say(
    `Masked ${count} ${secrets}. --keep-secrets turns masking off.`,
    `已遮蔽 ${count} 个机密。--keep-secrets 可关闭遮蔽。`,
  )
  warn(`${name}: ${message}`)
}
