// `sublane record`: runs a command, keeps its true times, and sums it up. No fault here may cost more than those times.

import { setTimeout } from 'node:timers/promises'
import { openBrowser } from '../browser.js'
import { causeOf } from '../errors.js'
import { HELP } from '../help.js'
import { language, say } from '../language.js'
import { NamedLog } from '../named-log.js'
import { print } from '../output.js'
import { type LoadedPrices, readPrices } from '../prices.js'
import { warn } from '../terminal.js'
import { takesColour } from '../wording.js'
import type { Agent, Launch } from './agents/agent.js'
import { agentOf } from './agents/index.js'
import { endLike, runToEnd } from './child.js'
import { LivePage } from './live-page.js'
import { readRecordOptions, type RecordOptions } from './options.js'
import { startReceiver } from './receiver.js'
import { type Recording, TimesRecording, TraceRecording } from './recording.js'
import { logOfRun } from './run-log.js'

const STANDARD_ERROR = 2
/** A request that was sent as the command ended is read within this time. */
const LAST_REQUESTS_MS = 50

export async function record(args: string[]): Promise<void> {
  const options = readRecordOptions(args)
  if (!options) {
    print(`${HELP}\n`)
    return
  }
  const recorder = new Recorder(options, readPrices(undefined))
  process.on('uncaughtException', error => recorder.problems.add(causeOf(error)))
  const ending = await runToEnd(options.program, await recorder.prepare())
  if (ending.hasStarted) await recorder.finish().catch((error: unknown) => warn(causeOf(error)))
  endLike(ending)
}

function recordingFor(agent: Agent | undefined, output: string | undefined): Recording | undefined {
  if (!agent) return new TraceRecording(output)
  return agent.stream && new TimesRecording(agent.stream, output)
}

class Recorder {
  /** They are told at the end, since the command has the terminal until then. */
  readonly problems = new Set<string>()
  readonly #options: RecordOptions
  readonly #prices: LoadedPrices
  readonly #agent: Agent | undefined
  readonly #page = new LivePage()
  readonly #startedAt = Date.now()
  #recording: Recording | undefined
  #tried = ''

  constructor(options: RecordOptions, prices: LoadedPrices) {
    this.#options = options
    this.#prices = prices
    this.#agent = agentOf(options.program)
    this.#recording = recordingFor(this.#agent, options.output)
  }

  /** Says how to start the command. If it cannot be recorded, that is just as it was given. */
  async prepare(): Promise<Launch> {
    let launch: Launch = { parameters: this.#options.parameters, variables: {} }
    try {
      if (this.#recording) launch = await this.#startRecording(this.#recording)
    } catch (error) {
      warn(say(`This run is not recorded. ${causeOf(error)}`, `本次运行不会被记录。${causeOf(error)}`))
      this.#recording = undefined
    }
    await this.#showPage().catch((error: unknown) => warn(causeOf(error)))
    return launch
  }

  async #startRecording(recording: Recording): Promise<Launch> {
    recording.file.removeEarlier()
    const address = await startReceiver({
      onRequest: json => recording.receive(json),
      onRefusal: cause => this.problems.add(say(`A request was refused. ${cause}`, `一个请求被拒绝。${cause}`)),
    })
    const launch = recording.launch(this.#options.parameters, address)
    this.#tried = launch.tried
    for (const notice of launch.notices) warn(notice)
    return launch
  }

  async #showPage(): Promise<void> {
    const address = await this.#page.start(() => this.#findLog(), this.#prices)
    warn(say(`While it runs, the page is at ${address}`, `运行期间，页面地址为 ${address}`))
    if (this.#options.opensBrowser) openBrowser(address)
  }

  #findLog(): NamedLog | undefined {
    const recording = this.#recording
    const savedPath = recording?.file.hasLines ? recording.file.path : undefined
    if (!this.#agent) return savedPath === undefined ? undefined : new NamedLog(savedPath, { usesCache: false })
    const sessionIds = recording instanceof TimesRecording ? recording.sessionIds : undefined
    const path = logOfRun(this.#agent, this.#startedAt, sessionIds)
    return path === undefined ? undefined : new NamedLog(path, { usesCache: true, timesPath: recording?.file.path })
  }

  async finish(): Promise<void> {
    await setTimeout(LAST_REQUESTS_MS)
    this.#recording?.finish()
    for (const problem of this.problems) warn(problem)
    const log = this.#findLog()
    if (log) this.#printSummary(log)
    warn(this.#outcome())
    if (log) warn(say(`To see the run: sublane ${log.path}`, `查看此次运行：sublane ${log.path}`))
    await this.#page.finish()
  }

  #printSummary(log: NamedLog): void {
    const wording = { language, hasColour: takesColour(STANDARD_ERROR), isJson: false, isMarkdown: false }
    try {
      const summary = log.withOpenLog(openLog => {
        openLog.maskSecrets()
        return openLog.summary(this.#prices.table, wording)
      })
      process.stderr.write(`\n${summary}\n`)
    } catch (error) {
      warn(causeOf(error))
    }
  }

  #outcome(): string {
    if (!this.#recording)
      return say("Nothing was saved. The times are the log's own.", '未保存任何内容，时间均来自日志本身。')
    const { file, count } = this.#recording
    if (file.problem) return file.problem
    if (count > 0) return say(`The recording is in ${file.path}`, `记录已保存到 ${file.path}`)
    return say(
      `No times arrived. They were asked for with ${this.#tried}.`,
      `没有收到任何时间。已通过 ${this.#tried} 请求。`,
    )
  }
}
