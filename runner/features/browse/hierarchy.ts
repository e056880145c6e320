import { Problem } from '../../../shared/protocol/problem.ts'
import type { ClassEntry } from '../../image/loader.ts'

interface Relative {
  readonly name: string
  readonly depth: number
}

/** Who inherits from whom. Files can name a superclass that they lack, or inherit in a circle. */
export class Hierarchy {
  readonly #superclasses: Map<string, string>
  readonly #subclasses = new Map<string, string[]>()

  constructor(classes: readonly ClassEntry[]) {
    this.#superclasses = new Map(classes.map(({ name, superclass }) => [name, superclass]))
    for (const [name, superclass] of this.#superclasses) {
      const siblings = this.#subclasses.get(superclass) ?? []
      siblings.push(name)
      this.#subclasses.set(superclass, siblings)
    }
  }

  /** Nearest first. */
  ancestorsOf(className: string): string[] {
    const line = new Set([className])
    // Iterating a set also visits what is added meanwhile, each name once.
    for (const name of line) {
      const superclass = this.#superclasses.get(name)
      if (superclass && superclass !== 'nil') line.add(superclass)
    }
    return [...line].slice(1)
  }

  /** The superclasses from the top down, the class, and each subclass followed by its own. */
  around(className: string): Relative[] {
    if (!this.#superclasses.has(className) && !this.#subclasses.has(className)) {
      throw new Problem('notFound', `There is no class ${className}. Go back, and pick another.`)
    }
    const ancestors = this.ancestorsOf(className)
    const below = (name: string, depth: number): Relative[] => [
      { name, depth },
      ...(this.#subclasses.get(name) ?? [])
        .filter((each) => each !== className && !ancestors.includes(each))
        .sort()
        .flatMap((each) => below(each, depth + 1)),
    ]
    const above = ancestors.map((name, index) => ({ name, depth: -1 - index })).reverse()
    return [...above, ...below(className, 0)]
  }
}
