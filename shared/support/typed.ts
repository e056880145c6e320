// Input as people type and paste it, on the command line, in the web app and in files.

const WRAPPED = /^(?:"(.*)"|'(.*)'|`(.*)`|<(.*)>|“(.*)”|‘(.*)’)$/s

/** Without the spaces, and one pair of quotes or angle brackets, that copying takes along. */
export function unwrapped(text: string): string {
  const trimmed = text.trim()
  return WRAPPED.exec(trimmed)?.slice(1).join('').trim() ?? trimmed
}

/** The names or patterns of packages, between commas, semicolons or spaces. */
export function packageNames(text: string): string[] {
  const names = text.split(/[\s,;]+/).map((name) => name.replace(/^["'#‘“]+|["'’”]+$/g, ''))
  return [...new Set(names)].filter(Boolean)
}
