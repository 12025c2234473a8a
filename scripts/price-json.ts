// Writes the price files' JSON with an entry to a line.

export function jsonLines(items: unknown[]): string {
  return items.map(item => JSON.stringify(item)).join(',\n')
}

/** The JSON of an object that has fields, with one more whose value is JSON already. */
export function withRawField(object: object, name: string, valueJson: string): string {
  const unclosed = JSON.stringify(object).slice(0, -1)
  return `${unclosed},"${name}":${valueJson}}`
}
