// The language in which the command speaks.

function detectLanguage(): 'en' | 'zh' {
  const { LC_ALL, LC_MESSAGES, LANG } = process.env
  const locale = LC_ALL || LC_MESSAGES || LANG || Intl.DateTimeFormat().resolvedOptions().locale
  return /^zh/i.test(locale) ? 'zh' : 'en'
}

export const language = detectLanguage()

/** Picks the text in the user's language. */
export function say(english: string, chinese: string): string {
  return language === 'zh' ? chinese : english
}
