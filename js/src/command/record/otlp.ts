// The spans and log events in a request of OTLP JSON. Times are milliseconds since 1970.

const NANOSECONDS_PER_MILLISECOND = 1e6
const ERROR_STATUSES: unknown[] = [2, 'STATUS_CODE_ERROR']

/** Each value as text. Lists and objects are left out. */
export type Attributes = Record<string, string | undefined>

export interface Interval {
  start: number
  end: number
}

export interface TelemetryEvent {
  name: string
  time: number
  /** The span that it happened in. */
  spanId: string
  attributes: Attributes
}

export interface Span extends Interval {
  id: string
  parentId: string
  name: string
  failed: boolean
  attributes: Attributes
  events: TelemetryEvent[]
}

interface WireAttribute {
  key: string
  value?: Record<string, unknown>
}

interface WireEvent {
  name?: string
  timeUnixNano?: string | number
  spanId?: string
  attributes?: WireAttribute[]
}

interface WireSpan {
  spanId?: string
  parentSpanId?: string
  name?: string
  startTimeUnixNano?: string | number
  endTimeUnixNano?: string | number
  status?: { code?: unknown }
  attributes?: WireAttribute[]
  events?: WireEvent[]
}

export interface ExportRequest {
  resourceSpans?: { scopeSpans?: { spans?: WireSpan[] }[] }[]
  resourceLogs?: { scopeLogs?: { logRecords?: WireEvent[] }[] }[]
}

export function spansIn({ resourceSpans = [] }: ExportRequest): Span[] {
  const scopes = resourceSpans.flatMap(resource => resource.scopeSpans ?? [])
  return scopes.flatMap(scope => scope.spans ?? []).map(spanOf)
}

export function logEventsIn({ resourceLogs = [] }: ExportRequest): TelemetryEvent[] {
  const scopes = resourceLogs.flatMap(resource => resource.scopeLogs ?? [])
  return scopes.flatMap(scope => scope.logRecords ?? []).map(eventOf)
}

function spanOf(span: WireSpan): Span {
  return {
    id: span.spanId ?? '',
    parentId: span.parentSpanId ?? '',
    name: span.name ?? '',
    start: Number(span.startTimeUnixNano) / NANOSECONDS_PER_MILLISECOND,
    end: Number(span.endTimeUnixNano) / NANOSECONDS_PER_MILLISECOND,
    failed: ERROR_STATUSES.includes(span.status?.code),
    attributes: attributesOf(span.attributes),
    events: (span.events ?? []).map(eventOf),
  }
}

function eventOf(event: WireEvent): TelemetryEvent {
  const attributes = attributesOf(event.attributes)
  return {
    name: attributes['event.name'] ?? event.name ?? '',
    time: Number(event.timeUnixNano) / NANOSECONDS_PER_MILLISECOND,
    spanId: event.spanId ?? '',
    attributes,
  }
}

function attributesOf(list: WireAttribute[] = []): Attributes {
  const attributes: Attributes = Object.create(null)
  for (const { key, value } of list) {
    const [content] = Object.values(value ?? {})
    if (content !== undefined && typeof content !== 'object') attributes[key] = String(content)
  }
  return attributes
}

/** For an event that is written at the end of what it is about. */
export function intervalBefore({ time, attributes }: TelemetryEvent, lengthAttribute: string): Interval {
  return { start: time - Number(attributes[lengthAttribute]), end: time }
}
