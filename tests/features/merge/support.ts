export const method = (selector: string, body: string, owner = 'Cart') =>
  `{ #category : 'accessing' }\n${owner} >> ${selector} [\n\n\t^ ${body}\n]`

export function header(instVars: string[] = ['items'], superclass = 'Object') {
  const list = instVars.map((name) => `\n\t\t'${name}'`).join(',')
  const variables = list && `\n\t#instVars : [${list}\n\t],`
  return `Class {\n\t#name : 'Cart',\n\t#superclass : '${superclass}',${variables}\n\t#category : 'Shop',\n\t#package : 'Shop'\n}`
}

export const tonel = (...parts: string[]) => `${parts.join('\n\n')}\n`

export const cart = (methods: Record<string, string>, instVars?: string[]) =>
  tonel(header(instVars), ...Object.entries(methods).map(([name, body]) => method(name, body)))

export const CART = 'src/Shop/Cart.class.st'
