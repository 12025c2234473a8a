// A dsh plugin with the `nap` tool and the scenario's hook.

import { homedir } from 'node:os'
import { type Nap, NAP_SCHEMA, nap } from '../../harness/work.js'

interface Context {
  tools: { register(tool: object): void }
  on(event: 'tools/post-execute', listener: (call: unknown, result: unknown, next: () => unknown) => unknown): void
}

export const inject = ['tools']

export function apply(context: Context, { hookMs }: { hookMs?: number }): void {
  context.tools.register({
    name: 'nap',
    description: 'Sleeps.',
    parameters: NAP_SCHEMA,
    output: { schema: { type: 'string' }, render: (_input: unknown, text: string) => [{ type: 'text', text }] },
    isConcurrencySafe: () => true,
    execute: (input: Nap) => nap(homedir(), input),
  })
  if (!hookMs) return
  context.on('tools/post-execute', async (_call, _result, next) => {
    await nap(homedir(), { name: 'hook', ms: hookMs })
    return next()
  })
}
