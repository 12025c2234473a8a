// Runs inside the page, as a host that changes one sub-call of its snapshot again and again.

import { laidOut, painted } from './frames.js'

export type HostKind = 'immutable' | 'mutable' | 'rust'

/** In milliseconds. */
export interface SnapshotTimes {
  /** From each change until it is laid out. */
  changes: number[]
  /** Of writing the whole snapshot as JSON. Empty for the Rust host. */
  stringify: number[]
}

const SUB_CALLS_PER_PARENT = 50
const WARM_UPS = 10
const CHANGE_COUNTS = { immutable: 40, mutable: 5, rust: 40 }
const STRINGIFY_COUNT = 5
const TURN_MS = 1000
const INITIAL_PATH = 'src/file.ts'

interface Host {
  /** Makes the last sub-call name this path. */
  change(path: string): void
  /** The snapshot as plain data, if the host is written in JavaScript. */
  plainSnapshot?(): object
}

/** The module that wasm-bindgen makes of `rust-host`. */
interface RustHostModule {
  default(): Promise<unknown>
  Host: new (subCalls: number) => Host
}

const programId = (turn: number) => `program-${turn}`

function subCall(turn: number, index: number, path: string): object {
  const callTime = turn * TURN_MS + index * 10
  return {
    kind: 'tool-result',
    callId: `${programId(turn)}:${index}`,
    call: { name: 'read', argsRaw: JSON.stringify({ path }) },
    callTime,
    time: callTime + 8,
    content: [{ type: 'text', text: 'const value = parse(name)' }],
  }
}

/** The reply that makes a turn's `run_code` call, and the call's result. */
function programNodes(turn: number): object[] {
  const callId = programId(turn)
  const call = { name: 'run_code', argsRaw: '{}' }
  const time = turn * TURN_MS
  return [
    { kind: 'assistant', time, turn, step: 1, blocks: [{ kind: 'tool-call', callId, ...call }] },
    { kind: 'tool-result', callId, call, callTime: time, time: time + 900, content: [{ type: 'text', text: 'ok' }] },
  ]
}

/** The address is a variable, so that the bundler leaves the import to the page. */
function importModule<Module>(address: string): Promise<Module> {
  return import(address) as Promise<Module>
}

async function elementHost(kind: HostKind, subCallCount: number): Promise<Host> {
  await importModule('/library/element.js')
  const lastTurn = subCallCount / SUB_CALLS_PER_PARENT
  const nodes: object[] = []
  let codeDispatches = new Map<string, object[]>()
  for (let turn = 1; turn <= lastTurn; turn++) {
    const subCalls = Array.from({ length: SUB_CALLS_PER_PARENT }, (_, index) => subCall(turn, index, INITIAL_PATH))
    nodes.push(...programNodes(turn))
    codeDispatches.set(programId(turn), subCalls)
  }
  const view = Object.assign(document.createElement('sublane-view'), {
    immutable: kind === 'immutable',
    snapshot: { running: true, nodes, codeDispatches },
  })
  document.body.appendChild(view)
  view.style.height = '800px'
  return {
    change(path) {
      const parentId = programId(lastTurn)
      const lastIndex = SUB_CALLS_PER_PARENT - 1
      const changed = subCall(lastTurn, lastIndex, path)
      const subCalls = codeDispatches.get(parentId)?.with(lastIndex, changed) ?? []
      codeDispatches = new Map(codeDispatches)
      codeDispatches.set(parentId, subCalls)
      view.snapshot = { running: true, nodes, codeDispatches }
    },
    plainSnapshot: () => ({ nodes, codeDispatches: Object.fromEntries(codeDispatches) }),
  }
}

async function rustHost(subCallCount: number): Promise<Host> {
  const module = await importModule<RustHostModule>('/rust-host/sublane_bench_host.js')
  await module.default()
  return new module.Host(subCallCount)
}

function rowsShow(text: string): boolean {
  const root = document.querySelector('sublane-view')?.shadowRoot ?? document
  const rowsText = root.querySelector('[role=tree]')?.textContent ?? ''
  return rowsText.includes(text)
}

async function timeChange(host: Host, path: string): Promise<number> {
  await painted()
  await painted()
  const start = performance.now()
  host.change(path)
  await laidOut()
  const time = performance.now() - start
  if (!rowsShow(path)) throw new Error('A change was not drawn when its time was taken.')
  return time
}

function timeStringify(snapshot: object): number {
  const start = performance.now()
  JSON.stringify(snapshot)
  return performance.now() - start
}

async function timeHost(kind: HostKind, subCallCount: number): Promise<SnapshotTimes> {
  const host = kind === 'rust' ? await rustHost(subCallCount) : await elementHost(kind, subCallCount)
  while (!rowsShow(INITIAL_PATH)) {
    await painted()
  }
  const snapshot = host.plainSnapshot?.()
  const changes: number[] = []
  for (let number = 0; number < WARM_UPS + CHANGE_COUNTS[kind]; number++) {
    changes.push(await timeChange(host, `src/changed-${number}.ts`))
  }
  const stringify = snapshot ? Array.from({ length: STRINGIFY_COUNT }, () => timeStringify(snapshot)) : []
  return { changes: changes.slice(WARM_UPS), stringify }
}

declare global {
  const snapshotProbe: typeof timeHost
}

Object.assign(window, { snapshotProbe: timeHost })
