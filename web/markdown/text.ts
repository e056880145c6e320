const SAFE_SCHEMES = ['http:', 'https:', 'mailto:']

/** The address to link to, unless it is relative or could run something. */
export function safeHref(href: string): string | undefined {
  const url = URL.canParse(href) ? new URL(href) : undefined
  return url && SAFE_SCHEMES.includes(url.protocol) ? url.href : undefined
}

const NAMED = new Map(
  Object.entries({
    amp: '&',
    lt: '<',
    gt: '>',
    quot: '"',
    apos: "'",
    nbsp: '\u00a0',
    mdash: '—',
    ndash: '–',
    hellip: '…',
    rarr: '→',
    larr: '←',
    copy: '©',
  }),
)

/** The lexer leaves character references for an HTML parser, which our text never meets. */
export function decodeEntities(text: string): string {
  return text.replace(
    /&(?:#(\d{1,7}|x[\da-f]{1,6})|(\w+));/gi,
    (whole, digits?: string, name = '') => {
      if (!digits) return NAMED.get(name) ?? whole
      const code = Number(`0${digits}`)
      return code > 0 && code <= 0x10ffff ? String.fromCodePoint(code) : whole
    },
  )
}
