import type { Properties, Value } from './ston.ts'

const UNCLASSIFIED = 'as yet unclassified'

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n')
}

/** Version 3 repeats the category as a package and a tag, and Pharo writes out what it can infer. */
export function canonicalHeader(kind: string, comment: string, properties: Properties): string {
  const { package: owner, tag, category, classTraits, type, ...rest } = properties
  const inferred =
    typeof classTraits === 'string' && classTraits.replaceAll(' classTrait', '') === rest.traits
  const meaning: Properties = {
    ...rest,
    category: category ?? [owner, tag].filter(Boolean).join('-'),
    classTraits: inferred ? undefined : classTraits,
    type: type === 'normal' ? undefined : type,
  }
  const stated = Object.entries(meaning).filter(([, value]) => !isEmpty(value))
  return JSON.stringify([
    kind,
    withLineFeeds(comment).trim(),
    stated.sort(([a], [b]) => (a < b ? -1 : 1)),
  ])
}

/** Tonel moves the space at both ends of a body when it writes the brackets. */
export function canonicalMethod(properties: Properties, pattern: string, body: string): string {
  const protocol = String(properties.category || UNCLASSIFIED)
  return [
    protocol.startsWith('*') ? protocol.toLowerCase() : protocol,
    pattern.replace(/\s+/g, ' ').replace(/: ?/g, ': ').trim(),
    withLineFeeds(body)
      .replace(/^[ \t]+/, '')
      .trimEnd(),
  ].join('\n')
}

function isEmpty(value: Value | undefined): boolean {
  return value === undefined || value.length === 0
}
