/** The first match wins: most browsers also claim to be those further down. */
const BROWSERS = { Edge: /Edg/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ }
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  Mac: /Macintosh/,
  Windows: /Windows/,
  Linux: /Linux/,
}

export function suggestDeviceName(userAgent: string): string {
  const find = (patterns: Record<string, RegExp>): string | undefined =>
    Object.entries(patterns).find(([, pattern]) => pattern.test(userAgent))?.[0]
  const browser = find(BROWSERS) ?? 'Browser'
  const system = find(SYSTEMS)
  return system ? `${browser} on ${system}` : browser
}
