// Stands in for an agent. It answers each prompt with one program, whose tools are timers that run in parallel.

import type { Run, RunningCall, RunNode, ToolResult } from './run'

/** Replaces the run with a changed copy, as React's `setState` does. */
type Update = (change: (run: Run) => Run) => void

const TOOLS = [
  { name: 'read', argsRaw: '{"path":"README.md"}', milliseconds: 300 },
  { name: 'grep', argsRaw: '{"pattern":"TODO"}', milliseconds: 800 },
  { name: 'bash', argsRaw: '{"command":"npm test"}', milliseconds: 2000 },
]

function sleep(milliseconds: number): Promise<void> {
  return new Promise(resolve => setTimeout(resolve, milliseconds))
}

function resultOf({ callId, name, argsRaw, time }: RunningCall): ToolResult {
  return { kind: 'tool-result', callId, call: { name, argsRaw }, callTime: time, time: Date.now() }
}

export async function answer(prompt: string, turn: number, update: Update): Promise<void> {
  const time = Date.now()
  const argsRaw = '{"description":"Check the project"}'
  const program: RunningCall = { callId: `program-${turn}`, name: 'run_code', argsRaw, turn, step: 1, time }
  const opening: RunNode[] = [
    { kind: 'user', seq: turn, time, content: [{ type: 'text', text: prompt }] },
    { kind: 'assistant', time, turn, step: 1, blocks: [{ kind: 'tool-call', ...program }] },
  ]
  update(run => ({ ...run, nodes: [...run.nodes, ...opening], runningCalls: [program], running: true }))

  await Promise.all(TOOLS.map(tool => callTool(program, tool, update)))

  const closing: RunNode[] = [
    resultOf(program),
    { kind: 'assistant', time: Date.now(), turn, step: 2, blocks: [{ kind: 'text', text: 'All three are done.' }] },
  ]
  update(run => ({ ...run, nodes: [...run.nodes, ...closing], runningCalls: [], running: false }))
}

/** A sub-call is listed when it starts, and is replaced by its result. */
async function callTool(program: RunningCall, tool: (typeof TOOLS)[number], update: Update): Promise<void> {
  const parent = program.callId
  const call = {
    ...program,
    callId: `${parent}:${tool.name}`,
    name: tool.name,
    argsRaw: tool.argsRaw,
    time: Date.now(),
  }
  update(run => {
    const subCalls = [...(run.codeDispatches[parent] ?? []), call]
    return { ...run, codeDispatches: { ...run.codeDispatches, [parent]: subCalls } }
  })
  await sleep(tool.milliseconds)
  const result = resultOf(call)
  update(run => {
    const subCalls = run.codeDispatches[parent].map(entry => (entry === call ? result : entry))
    return { ...run, codeDispatches: { ...run.codeDispatches, [parent]: subCalls } }
  })
}
