// A dsh plugin with one tool, which sleeps and may run in parallel. Node 24 loads it as it is.

import { setTimeout } from 'node:timers/promises'

export const inject = ['tools']

export function apply(context: { tools: { register(tool: object): void } }): void {
  context.tools.register({
    name: 'nap',
    description: 'Sleeps for so many milliseconds.',
    parameters: { type: 'object', properties: { ms: { type: 'number' } }, required: ['ms'] },
    output: { schema: { type: 'string' }, render: (_input: unknown, text: string) => [{ type: 'text', text }] },
    isConcurrencySafe: () => true,
    // The tool's own measure is what the plugin's is checked against, however busy the machine is.
    async execute({ ms }: { ms: number }) {
      const start = performance.now()
      await setTimeout(ms)
      return `slept ${(performance.now() - start).toFixed(1)} ms`
    },
  })
}
