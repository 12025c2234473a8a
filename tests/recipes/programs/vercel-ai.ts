// An agent of the Vercel AI SDK with one tool, traced through OpenTelemetry.

import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { anthropic } from '@ai-sdk/anthropic'
import { stepCountIs, streamText, tool } from 'ai'
import { z } from 'zod'

import { OpenTelemetry } from '@ai-sdk/otel'
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto'
import { BatchSpanProcessor, NodeTracerProvider } from '@opentelemetry/sdk-trace-node'
import { registerTelemetry } from 'ai'

const provider = new NodeTracerProvider({ spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())] })
provider.register()
registerTelemetry(new OpenTelemetry())
process.once('beforeExit', () => provider.shutdown())

const execFileAsync = promisify(execFile)

const build = tool({
  description: 'Builds the project.',
  inputSchema: z.object({}),
  execute: async () => (await execFileAsync('bash', ['work', 'build', '600'])).stdout,
})

const result = streamText({
  model: anthropic('claude-sonnet-4-5'),
  prompt: 'Build the project.',
  tools: { build },
  stopWhen: stepCountIs(5),
})
console.log(await result.text)
