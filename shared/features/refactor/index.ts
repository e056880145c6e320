import * as z from 'zod/mini'
import { Count, Id } from '../../protocol/primitives.ts'

const Text = z.optional(z.string())

/** `actions.ts` lists the actions, and the fields that each takes. */
export const Refactoring = z.object({
  action: z.string(),
  /** `Foo`, or `Foo class` for the class side. So is `target`. */
  className: z.string(),
  selector: Text,
  variable: Text,
  newName: Text,
  code: Text,
  target: Text,
})
export type Refactoring = z.infer<typeof Refactoring>

export const RefactoringPreview = z.object({
  /** Stands for exactly these changes and warnings. */
  fingerprint: z.string(),
  /** The first of the `count` definitions that change, each with its unified hunks. */
  diffs: z.array(z.object({ name: z.string(), diff: z.string() })),
  count: Count,
  warnings: z.array(z.string()),
})
export type RefactoringPreview = z.infer<typeof RefactoringPreview>

export const refactorProtocol = {
  controls: {
    /** Changes image and files, if the preview still holds. Answers how many definitions changed. */
    refactor: { params: z.extend(Refactoring, { fingerprint: z.string() }), result: Count },
  },
  queries: {
    previewRefactoring: {
      params: z.extend(Refactoring, { topic: Id }),
      result: RefactoringPreview,
    },
  },
}
