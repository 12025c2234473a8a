// What must be known of an agent to record it.

import { readFileSync } from 'node:fs'
import { say } from '../../language.js'
import type { Span, TelemetryEvent } from '../otlp.js'
import type { RecordedTime } from '../times.js'

export interface Launch {
  parameters: string[]
  /** These are added to the person's own. */
  variables: Record<string, string>
}

/** How to start a program so that it sends its times. */
export interface RecordingLaunch extends Launch {
  /** What was asked of the program, for the message that nothing came. */
  tried: string
  /** What the person must be told before it starts. */
  notices: string[]
}

/** Finds the true times in one run's telemetry. */
export interface StreamReader {
  readSpan(span: Span): RecordedTime[]
  readEvent?(event: TelemetryEvent): RecordedTime[]
  /** What was waiting for more when the agent ended. */
  finish?(): RecordedTime[]
}

export interface AgentStream {
  /** Throws, with the cause, if the agent must be left as it is. */
  launch(parameters: string[], address: string): RecordingLaunch
  /** The attribute of a span that holds the id of its session. */
  sessionAttribute: string
  newReader(): StreamReader
}

export interface Agent {
  /** How the variables that name its folders begin. */
  folderVariables: string[]
  /** An agent whose log has its true times has none. */
  stream?: AgentStream
}

/** The first of these variables that is set. */
export function variableAmong(names: string[]): string | undefined {
  return names.find(name => process.env[name])
}

/** `source` is where the person has named a collector, if anywhere. */
export function noticesOfCollector(source: string | undefined): string[] {
  if (!source) return []
  return [
    say(
      `For this run, telemetry goes to Sublane and not to your own collector, which ${source} names.`,
      `本次运行的遥测数据将发给 Sublane，而不是 ${source} 指定的收集器。`,
    ),
  ]
}

/** Empty if it cannot be read. */
function textOfSettings(path: string): string {
  try {
    return readFileSync(path, 'utf8')
  } catch {
    return ''
  }
}

export function fileMatching(paths: string[], pattern: RegExp): string | undefined {
  return paths.find(path => pattern.test(textOfSettings(path)))
}
