// Holds spans until the one above them comes. A span is sent when it ends, so its children come before it.

import type { Span } from './otlp.js'

/** Beyond this, the spans that have waited longest are given up. */
const MOST_SPANS = 100_000

export class SpanTree {
  readonly #childrenByParent = new Map<string, Span[]>()
  #count = 0

  add(span: Span): void {
    const siblings = this.#childrenByParent.get(span.parentId) ?? []
    siblings.push(span)
    this.#childrenByParent.set(span.parentId, siblings)
    this.#count++
    if (this.#count <= MOST_SPANS) return
    const [oldestParent = ''] = this.#childrenByParent.keys()
    this.#takeChildren(oldestParent)
  }

  /** Takes out all that is beneath a span, the earliest first. */
  takeBeneath(span: Span): Span[] {
    const found = this.#takeChildren(span.id)
    for (const descendant of found) {
      for (const child of this.#takeChildren(descendant.id)) found.push(child)
    }
    return found.sort((first, second) => first.start - second.start)
  }

  #takeChildren(parentId: string): Span[] {
    const children = this.#childrenByParent.get(parentId) ?? []
    this.#childrenByParent.delete(parentId)
    this.#count -= children.length
    return children
  }
}
