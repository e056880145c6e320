import * as z from 'zod/mini'
import { Count } from '../../protocol/primitives.ts'

/** A definition that the image does not hold as the files have it, or that failed to initialize. */
export const NotLoaded = z.object({
  /** `Foo`, `Foo>>bar` or `Foo class>>bar`. */
  name: z.string(),
  package: z.string(),
  /** Relative to the source folder, such as `Shop/Cart.class.st`. */
  file: z.string(),
  line: Count,
  cause: z.string(),
})
export type NotLoaded = z.infer<typeof NotLoaded>

/** A variable or class that the method `in` uses, and that the image does not have. */
export const Undeclared = z.object({ name: z.string(), in: z.string() })
export type Undeclared = z.infer<typeof Undeclared>

/** What went wrong in an import. All three lists are empty after a clean one. */
export const LoadReport = z.object({
  notLoaded: z.array(NotLoaded),
  undeclared: z.array(Undeclared),
  warnings: z.array(z.string()),
})
export type LoadReport = z.infer<typeof LoadReport>

/** A sentence for each entry of a report, starting with what did not load. */
export function describeLoad(report: Partial<LoadReport>): string[] {
  const { notLoaded = [], undeclared = [], warnings = [] } = report
  return [
    ...notLoaded.map(
      ({ name, file, line, cause }) => `Failed: ${name} (${file}, line ${line}). ${cause}`,
    ),
    ...undeclared.map((each) => `Undeclared: ${each.name}, in ${each.in}.`),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ]
}
