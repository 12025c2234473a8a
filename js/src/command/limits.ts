// `--fail-over`: whether a figure grew by more than it may.
import type { Amount, Change } from '../comparison.js'
import type { Limit } from './options.js'
import { say } from './words.js'

export interface Verdict {
  /** The command's exit status: over the limit, not known, or within it. */
  status: 3 | 1 | 0
  text: string
}

const SIGNS = { exact: '', 'at-most': '≤', 'at-least': '≥', about: '~' }
const least = ({ value, bound }: Amount) => (bound === 'exact' || bound === 'at-least' ? value : 0)
const most = ({ value, bound }: Amount) => (bound === 'exact' || bound === 'at-most' ? value : Infinity)

function written(figure: Limit['figure'], { value, bound }: Amount): string {
  const number = value.toLocaleString('en-US', { maximumFractionDigits: 6 })
  return SIGNS[bound] + (figure === 'time' ? `${number} ms` : figure === 'cost' ? `$${number}` : number)
}

/** A bound passes or fails only if every value that it allows would. */
export function judge({ figure, percent }: Limit, { base, other, percent: growth }: Change): Verdict {
  const verdict = (status: Verdict['status'], english: string, chinese: string) => ({ status, text: `${figure}=${percent}%${say(`: ${english}`, `：${chinese}`)}` })
  if (!base || !other) {
    const [english, chinese] = base ? ['this run', '本次运行'] : other ? ['the base', '基准'] : ['both runs', '两次运行']
    return verdict(1, `cannot be checked, since the figure is unknown for ${english}.`, `无法检查：${chinese}的该数值未知。`)
  }
  const share = growth ? ` (${growth > 0 ? '+' : ''}${Number(growth.toFixed(2))}%)` : ''
  const figures = `${written(figure, base)} → ${written(figure, other)}${share}`
  // Twelve digits, so that a float's last bit does not put a figure over a limit that it just meets.
  const isOver = (from: number, to: number) => Number((to * 100).toPrecision(12)) > Number((from * (100 + percent)).toPrecision(12))
  if (isOver(most(base), least(other))) return verdict(3, `over the limit: ${figures}.`, `超出限度：${figures}。`)
  if (most(other) < Infinity && !isOver(least(base), most(other))) return verdict(0, `within the limit: ${figures}.`, `未超出限度：${figures}。`)
  return verdict(1, `cannot be checked, since bounds leave it open: ${figures}.`, `无法检查：上下界不足以判定：${figures}。`)
}
