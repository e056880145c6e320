import { parseUrl } from '../../shared/support/url.ts'

const SAFE_SCHEMES = ['http:', 'https:', 'mailto:']
const REFERENCE = /&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][\da-z]{1,31});/gi

/** The address to link to, unless it is relative or could run something. */
export function safeHref(href: string): string | undefined {
  const url = parseUrl(href)
  return url && SAFE_SCHEMES.includes(url.protocol) ? url.href : undefined
}

/**
 * The lexer leaves character references to the browser's parser. It is given only the references,
 * never the text around them, so no markup reaches it.
 */
export function decodeEntities(text: string): string {
  return text.replace(REFERENCE, (reference) => {
    const template = document.createElement('template')
    // Outside an attribute, "&copyright;" would be read as "©right;".
    template.innerHTML = `<a title="${reference}"></a>`
    return template.content.firstElementChild?.getAttribute('title') ?? reference
  })
}
