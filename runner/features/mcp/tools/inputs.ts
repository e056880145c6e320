import * as z from 'zod/mini'
import type { CodeRef } from '../../../../shared/protocol/image.ts'
import { described, text } from '../tool.ts'

export const ClassName = text('The name of a class or trait')
export const Selector = text('A selector, such as at:put:')

/** It becomes the name of a folder, and must not be read as a pattern. */
export const PackageName = text('The name of a package').check(
  z.refine(
    (name) => !/^\.|[\\/*?\p{Cc}]/u.test(name),
    'It must be the name of one package, not a path or a pattern',
  ),
)

export const ClassSide = described('True for the class side', z.optional(z.boolean()))

/** Also takes the side as Pharo prints it: `Foo class`. */
export function sideOf(name: string, classSide = false): Omit<CodeRef, 'selector'> {
  const className = name.trim().replace(/\s+class$/, '')
  return { className, classSide: classSide || className !== name.trim() }
}

export function bareSelector(selector: string): string {
  return selector.trim().replace(/^#/, '')
}
