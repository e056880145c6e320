// Enough of Pharo's parser to refuse what it refuses, and to find the names that a method uses.

const TOKEN = new RegExp(
  [
    /(?<space>\s+|"[^"]*")/,
    /(?<literal>#*'(?:[^']|'')*'|\$.|\d+r[\dA-Za-z]+|\d+(?:\.\d+)?(?:e-?\d+|s\d*)?)/,
    /(?<symbol>#+(?:[\p{L}_][\p{L}\w:]*|[-+*/\\~<>=@,%|&?!]+))/u,
    /(?<keyword>[\p{L}_][\p{L}\w]*:(?!=))/u,
    /(?<name>[\p{L}_][\p{L}\w]*)/u,
    /(?<mark>:=|#[([]|[()[\]{}.;^:])/,
    /(?<binary>[-+*/\\~<>=@,%|&?!]+)/,
    /(?<unknown>.)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gsu',
)
const RESERVED = ['self', 'super', 'nil', 'true', 'false', 'thisContext', 'thisProcess']

function tokensOf(source: string) {
  const tokens = [...source.matchAll(TOKEN)].map(({ 0: text, index, groups }) => ({
    kind: Object.keys(groups).find((kind) => groups[kind] !== undefined),
    text,
    index,
  }))
  return [
    ...tokens.filter(({ kind }) => kind !== 'space'),
    { kind: 'end', text: '', index: source.length },
  ]
}

/** Gives a method's selector and the names that it does not declare, or throws as Pharo does. */
export function parseMethod(source: string, owner = 'UndefinedObject') {
  const tokens = tokensOf(source)
  const readOnly = new Set(RESERVED)
  const temporary = new Set<string>()
  const used = new Set<string>()
  let selector = ''
  let at = 0

  const is = (wanted: string) => {
    const { kind, text } = tokens[at]
    return kind === wanted || (text === wanted && (kind === 'mark' || kind === 'binary'))
  }
  const take = (wanted: string) => (is(wanted) ? tokens[at++].text : undefined)
  const fail = (problem: string, code = tokens[at].text, notice = 'RBSyntaxErrorNotice') => {
    const place = `${owner}>>#${selector} ${tokens[at].index + 1}`
    throw new Error(`CodeError:${notice} ${place}:${problem}->${code}`)
  }
  const need = (wanted: string, problem = `'${wanted}' expected`) => take(wanted) ?? fail(problem)
  const declare = (names = readOnly) => names.add(need('name', 'Variable name expected'))
  /** The scanner reads `||` as one token, which declarations take as two. */
  const takeBar = () => {
    if (!is('binary') || !tokens[at].text.startsWith('|')) return false
    if (tokens[at].text === '|') at++
    else tokens[at].text = tokens[at].text.slice(1)
    return true
  }

  function temporaries() {
    if (!takeBar()) return
    while (is('name')) declare(temporary)
    if (!takeBar()) fail("'|' or variable expected")
  }

  function pragmas() {
    while (take('<')) while (!take('>')) is('end') ? fail("'>' expected") : at++
  }

  function statements(end: string) {
    while (take('.'));
    while (!is(end) && !is('end')) {
      take('^')
      expression()
      if (!is('.') && !is(end) && !is('end')) fail('End of statement expected')
      while (take('.'));
    }
    if (end !== 'end') need(end)
  }

  function expression() {
    while (is('name') && tokens[at + 1].text === ':=') {
      const { text } = tokens[at]
      if (readOnly.has(text) && !temporary.has(text)) {
        fail('Assignment to read-only variable', text, 'RBErrorNotice')
      }
      used.add(text)
      at += 2
    }
    primary()
    do messages()
    while (take(';'))
  }

  function messages({ keywords = true } = {}) {
    while (take('name'));
    while (take('binary')) {
      primary()
      while (take('name'));
    }
    while (keywords && take('keyword')) {
      primary()
      messages({ keywords: false })
    }
  }

  function literalArray(end: string) {
    while (!take(end)) {
      if (is('end')) need(end)
      else if (take('(') || take('#(')) literalArray(')')
      else at++
    }
  }

  function primary() {
    if (is('-') && /^\d/.test(tokens[at + 1].text)) at++
    if (take('literal') || take('symbol')) return
    if (is('name')) used.add(take('name'))
    else if (take('#(')) literalArray(')')
    else if (take('#[')) literalArray(']')
    else if (take('{')) statements('}')
    else if (take('(')) {
      const { index } = tokens[at - 1]
      expression()
      if (!take(')')) fail("')' expected", source.slice(index, tokens[at].index))
    } else if (take('[')) {
      const hasArguments = is(':')
      while (take(':')) declare()
      if (hasArguments && !takeBar() && !is(']')) fail("'|' or parameter expected")
      temporaries()
      statements(']')
    } else fail('Variable or expression expected')
  }

  if (is('name')) selector = take('name')
  else if (is('binary')) {
    selector = take('binary')
    declare()
  } else if (!is('keyword')) fail('Message pattern expected')
  else {
    while (is('keyword')) {
      selector += take('keyword')
      declare()
    }
  }
  pragmas()
  temporaries()
  pragmas()
  statements('end')
  return {
    selector,
    names: [...used].filter((name) => !readOnly.has(name) && !temporary.has(name)),
  }
}
