// The Gemini API's `streamGenerateContent`, and its `generateContent`, which a compaction uses.
import type { Protocol } from '../../harness/scenario.js'

interface Body {
  tools?: { functionDeclarations?: unknown[] }[]
  contents: { role: string; parts: { text?: string }[] }[]
}

const event = (data: object) => `data: ${JSON.stringify(data)}\n\n`

export const protocol: Protocol<Body> = {
  tokens: ['input', 'cacheRead', 'output', 'reasoning'],
  summaryTag: 'state_snapshot',

  prompts({ tools, contents }) {
    if (!tools?.some(tool => tool.functionDeclarations?.length)) return null
    return contents
      .filter(({ role }) => role === 'user')
      .flatMap(({ parts }) => parts.map(part => part.text))
      .join('\n')
  },

  events({ id, text, calls, tokens }, _body, path) {
    const usageMetadata = {
      promptTokenCount: tokens.input + tokens.cacheRead,
      cachedContentTokenCount: tokens.cacheRead,
      candidatesTokenCount: tokens.output - tokens.reasoning,
      thoughtsTokenCount: tokens.reasoning,
      totalTokenCount: tokens.input + tokens.cacheRead + tokens.output,
    }
    if (path.includes(':generateContent')) {
      const candidate = { content: { role: 'model', parts: [{ text }] }, finishReason: 'STOP' }
      return ['', JSON.stringify({ responseId: id, candidates: [candidate], usageMetadata })]
    }
    const parts = calls.map(call => ({ functionCall: { id: call.id, name: call.tool, args: call.input } }))
    return [
      event({ responseId: id, candidates: [{ content: { role: 'model', parts: [{ text }] } }] }),
      event({
        responseId: id,
        candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
        usageMetadata,
      }),
    ]
  },
}
