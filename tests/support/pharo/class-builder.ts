// What Pharo's class builder refuses in a definition, and how it respells the rest.
import { type ClassDefinition, NotModelled } from './definitions.ts'

type Lookup = (name: string) => ClassDefinition

const WITHOUT_SLOTS = { bytes: 'ByteLayout', words: 'WordLayout' }

export const listed = ({ fields }: ClassDefinition, key: string) => (fields[key] ?? []) as string[]
export const slotName = (slot: string) => slot.replace(/^#|\s*=>.*/gs, '')

/** The traits that a definition names. */
export const traitsOf = ({ fields }: ClassDefinition) =>
  (fields.traits as string)?.match(/(?<![#\w])[A-Z]\w*/g) ?? []

/** Prints a composition as Pharo does. Its operators are binary messages, read left to right. */
function respellTraits(composition: string) {
  const tokens = composition.match(/\{[^}]*\}|#\([^)]*\)|\w+(?: classTrait)?|\S/g)
  const wrap = ({ text, operator }) => (operator ? `(${text})` : text)
  const member = (part) => (part.operator === '+' ? part.text : wrap(part))
  const entries = (array: string) =>
    array.startsWith('{')
      ? array.slice(1, -1).replace(/\s/g, '').split('.').filter(Boolean)
      : array.match(/[\w:]+/g).map((selector) => `#${selector}`)
  function operand() {
    const token = tokens.shift()
    if (token === '(') return expression()
    if (/^[A-Z]/.test(token)) return { text: token, operator: undefined }
    throw new NotModelled(`the trait composition ${composition}`)
  }
  function expression() {
    let left = operand()
    for (let operator = tokens.shift(); operator && operator !== ')'; operator = tokens.shift()) {
      if (!'+-@'.includes(operator)) throw new NotModelled(`the trait operator ${operator}`)
      const text =
        operator === '+'
          ? `${member(left)} + ${member(operand())}`
          : `${wrap(left)} ${operator} {${entries(tokens.shift()).join('. ')}}`
      left = { text, operator }
    }
    return left
  }
  return expression().text
}

/** One slot of a special kind has every slot beside it written as an expression. */
function respellSlots(slots: string[]) {
  const odd = slots.map(slotName).find((name) => !/^[\p{L}_][\p{L}\w]*$/u.test(name))
  if (odd !== undefined) throw new NotModelled(`a variable named ${odd}`)
  if (!slots.some((slot) => slot.includes('=>'))) return slots.map(slotName)
  return slots.map((slot) => {
    const kind = /=>\s*(.*)/s.exec(slot)?.[1]
    if (kind && kind !== 'WeakSlot') throw new NotModelled(`the slot ${slot}`)
    return `#${slotName(slot)}${kind ? ` => ${kind}` : ''}`
  })
}

/** A class and its superclasses, nearest first. */
export function lineOf(definition: ClassDefinition, lookup: Lookup): ClassDefinition[] {
  const { superclass = 'nil' } = definition.fields as { superclass?: string }
  if (superclass === 'nil' || superclass.startsWith('AnObsolete')) return [definition]
  const parent = lookup(superclass)
  if (parent.kind === 'Trait') throw new NotModelled('a trait as a superclass')
  return [definition, ...lineOf(parent, lookup)]
}

/** Gives the definition as the image would hold it beside `others`, or throws. */
export function buildClass(definition: ClassDefinition, others: ClassDefinition[], find: Lookup) {
  const lookup = (name: string) => (name === definition.name ? definition : find(name))
  const [, parent] = lineOf(definition, lookup)
  for (const name of [...listed(definition, 'pools'), ...traitsOf(definition)]) lookup(name)

  const lines = [definition, ...others.filter(({ name }) => name !== definition.name)]
    .map((each) => lineOf(each, lookup))
    .filter((line) => line.includes(definition))
  for (const key of ['instVars', 'classInstVars']) {
    for (const line of lines) {
      const names = line.flatMap((each) => listed(each, key)).map(slotName)
      const twice = names.find((name, index) => names.indexOf(name) !== index)
      if (twice)
        throw new Error(`DuplicatedSlotName: Slot #${twice} appeared twice in ${line[0].name}`)
    }
  }

  const { type = 'normal', traits, classTraits } = definition.fields as Record<string, string>
  const layout = WITHOUT_SLOTS[parent?.fields.type as string]
  if (layout && type === 'normal') {
    throw new Error(`IncompatibleLayoutConflict: Class with ${layout} cannot be extended as slot`)
  }
  const fields = {
    superclass: definition.fields.superclass,
    type: type === 'normal' ? parent?.fields.type : type,
    traits: traits && traits !== '{}' && respellTraits(traits),
    classTraits: classTraits && classTraits !== '{}' && respellTraits(classTraits),
    instVars: type in WITHOUT_SLOTS ? [] : respellSlots(listed(definition, 'instVars')),
    classVars: listed(definition, 'classVars').toSorted(),
    pools: listed(definition, 'pools').toSorted(),
    classInstVars: respellSlots(listed(definition, 'classInstVars')),
  }
  const written = Object.entries(fields).filter(([, value]) => value?.length)
  return { ...definition, tag: definition.tag || undefined, fields: Object.fromEntries(written) }
}
