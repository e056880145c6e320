import * as z from 'zod/mini'
import { CodeRef } from '../../protocol/image.ts'
import { Count, Id } from '../../protocol/primitives.ts'

const Name = CodeRef.shape.className
const Text = z.string()
const Origin = z.enum(['image', 'files'])
const inClass = z.object({ topic: Id, className: Name })

/** The first of `total` results. The topic's own code comes first, except in a hierarchy. */
const listOf = <Row extends z.ZodMiniType>(row: Row) =>
  z.object({ from: Origin, rows: z.array(row), total: Count })

export const browseProtocol = {
  controls: {
    /** Compiles a method. It replaces one only if that still has the source `was`. */
    acceptMethod: {
      params: z.extend(CodeRef, {
        source: Text,
        was: z.optional(Text),
        protocol: z.optional(Name),
      }),
      result: z.object({ selector: Text, undeclared: z.array(Text) }),
    },
  },
  queries: {
    /** The topic's package patterns, or the packages in its folder if it has none. */
    ownPackages: { params: z.object({ topic: Id }), result: z.array(Text) },
    /** Classes, which have a `package`, and selectors, whose names hold every word of `text`. */
    findNames: {
      params: z.object({ topic: Id, text: Text }),
      result: listOf(z.object({ name: Text, package: z.optional(Text), isOwn: z.boolean() })),
    },
    usages: {
      params: z.object({
        topic: Id,
        kind: z.enum(['senders', 'implementors', 'references']),
        name: Name,
      }),
      result: listOf(z.object({ ref: CodeRef, package: Text, isOwn: z.boolean() })),
    },
    /** Superclasses have a negative `depth`, and subclasses a positive one. */
    hierarchy: { params: inClass, result: listOf(z.object({ name: Text, depth: z.int() })) },
    protocols: {
      params: inClass,
      result: z.array(z.object({ name: Text, methods: z.array(CodeRef) })),
    },
    /** Plain source. `ref` is where the method is defined, which may be a trait. */
    methodCode: {
      params: z.object({ topic: Id, ref: CodeRef }),
      result: z.object({ from: Origin, ref: CodeRef, protocol: Text, source: Text }),
    },
    /** Whether a class is a test case, or a package defines one. Null where the image cannot say. */
    hasTests: {
      params: z.object({ topic: Id, kind: z.enum(['package', 'class']), name: Name }),
      result: z.nullable(z.boolean()),
    },
  },
}
