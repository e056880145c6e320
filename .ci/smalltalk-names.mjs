// Finds the globals that Tonel files name and the messages that they send.
const METHOD = /^(\w+)( class)? >> (.+?) \[\n([\s\S]*?)\n\]$/gm
const TOKEN =
  /"[^"]*"|<\w+(?::[^>\n]*)?>|#?'(?:[^']|'')*'|\$.|#[([]|#[\w:]+|:=|:\w+|\w+:(?!=)|\w+|[-+*/\\~<>=@,%&?!]+|\S/g
const CLOSER = { '(': ')', '[': ']', '{': '}', '#(': ')', '#[': ']' }

/** `sends` has a `receiver` where that is a plain name. */
function scan(source) {
  const tokens = (source.match(TOKEN) ?? []).filter((token) => !/^"|^<\w/.test(token))
  const found = { globals: [], sends: [] }

  function level(closer) {
    let [keywords, keywordReceiver, receiver, hasOperand] = ['', undefined, undefined, false]
    const endMessage = () => {
      if (keywords) found.sends.push({ selector: keywords, receiver: keywordReceiver })
      ;[keywords, receiver] = ['', undefined]
    }
    const send = (selector) => {
      found.sends.push({ selector, receiver })
      receiver = undefined
    }
    let inBinary = false
    for (let token = tokens.shift(); token && token !== closer; token = tokens.shift()) {
      if (token === '|') {
        // Ends a block's arguments, or brackets temporaries.
        if (tokens[0] !== '|' && /^(\w+ )+\|/.test(tokens.join(' '))) {
          while (tokens.shift() !== '|');
        }
      } else if (/^(\.|;|\^|:=|:\w+)$/.test(token)) {
        endMessage()
        ;[hasOperand, inBinary] = [token === ';', false]
      } else if (/^\w+:$/.test(token)) {
        if (!keywords) keywordReceiver = inBinary ? undefined : receiver
        keywords += token
        ;[hasOperand, inBinary] = [false, false]
      } else if (/^[-+*/\\~<>=@,%&?!]+$/.test(token)) {
        if (inBinary) receiver = undefined
        send(token)
        ;[hasOperand, inBinary] = [false, true]
      } else if (hasOperand) {
        send(token)
      } else {
        if (/^#[([]/.test(token)) while (tokens.length && tokens.shift() !== CLOSER[token]);
        else if (Object.hasOwn(CLOSER, token)) level(CLOSER[token])
        else if (/^[A-Z]/.test(token)) found.globals.push(token)
        ;[receiver, hasOperand] = [/^\w+$/.test(token) ? token : undefined, true]
      }
    }
    endMessage()
  }

  level()
  return found
}

export function readClass(text) {
  const [name, superclass] = ['name', 'superclass'].map(
    (field) => new RegExp(`#${field} : '(\\w+)'`).exec(text)?.[1],
  )
  const methods = [...text.replaceAll('\r', '').matchAll(METHOD)].map(
    ([, , side, pattern, body]) => ({
      side: side ? 'class' : 'instance',
      selector: pattern.match(/\w+:/g)?.join('') ?? pattern.split(' ')[0],
      ...scan(body),
    }),
  )
  return { name, superclass, methods }
}
