// What the tab says is missing.

type Topic = 'times' | 'links' | 'children' | 'waiting'
type Language = 'en' | 'zh'

/** Says why something of a session is missing, or `undefined` once nothing is known to be. */
export type ReportProblem = (topic: Topic, sessionId: string, detail: string | undefined) => void

const TOPIC_TEXTS: Record<Topic, Record<Language, string>> = {
  times: {
    en: 'Some true times are missing, so those calls show the times of the log. ',
    zh: '部分真实耗时缺失，这些调用显示的是日志中的时间。',
  },
  links: { en: 'Which call started a subagent may have to be inferred. ', zh: '子代理由哪个调用启动，可能只能推断。' },
  children: { en: 'The work of some subagents is missing. ', zh: '部分子代理的工作缺失。' },
  waiting: {
    en: 'Subagents that are not up to date until others end: ',
    zh: '需等其他子代理结束后才会更新的子代理数：',
  },
}

export class Notices {
  /** For each topic, the detail for each session. */
  readonly #details = new Map<Topic, Map<string, string>>()

  constructor(private readonly onChange: () => void) {}

  readonly report: ReportProblem = (topic, sessionId, detail) => {
    const details = this.#details.get(topic) ?? new Map<string, string>()
    if (details.get(sessionId) === detail) return
    if (detail === undefined) details.delete(sessionId)
    else details.set(sessionId, detail)
    this.#details.set(topic, details)
    this.onChange()
  }

  /** A line for each topic, with its first cause. */
  text(language: Language): string {
    const lines: string[] = []
    for (const [topic, details] of this.#details) {
      const [firstDetail] = details.values()
      if (firstDetail !== undefined) lines.push(TOPIC_TEXTS[topic][language] + firstDetail)
    }
    return lines.join('\n')
  }
}
