/** A class in Tonel. A key of `methods` is a selector, or `class selector` for the class side. */
export function tonel(home: string, name: string, superclass: string, methods = {}, fields = '') {
  const header = `Class {\n\t#name : '${name}',\n\t#superclass : '${superclass}',${fields}\n\t#category : '${home}',\n\t#package : '${home}'\n}\n`
  const texts = Object.entries(methods).map(([key, body]) => {
    const pattern = key.startsWith('class ') ? ` class >> ${key.slice(6)}` : ` >> ${key}`
    return `\n{ #category : 'all' }\n${name}${pattern} [\n\t${body}\n]\n`
  })
  return { [`${name}.class.st`]: header + texts.join('') }
}
