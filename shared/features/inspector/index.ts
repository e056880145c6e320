import * as z from 'zod/mini'
import { CodeRef } from '../../protocol/image.ts'
import { Count, Id } from '../../protocol/primitives.ts'
import { ObjectPage, ObjectRef } from './objects.ts'
import { ContextReport, InputPage, InputPoint } from './schema.ts'

export const inspectorProtocol = {
  controls: {
    /** A control, since an object's `printOn:` may do anything. */
    printObject: { params: z.object({ object: ObjectRef }), result: z.string() },
    inspectInPharo: { params: z.object({ object: ObjectRef }), result: z.unknown() },
    browseInPharo: { params: z.object({ ref: CodeRef }), result: z.unknown() },
  },
  queries: {
    /** Runs none of the object's own methods. Fails with `notFound` once the object is gone. */
    objectSlots: {
      params: z.object({ topic: Id, object: ObjectRef, offset: Count }),
      result: ObjectPage,
    },
    modelInput: {
      params: z.object({ topic: Id, point: InputPoint, offset: Count }),
      result: InputPage,
    },
    modelContext: { params: z.object({ topic: Id }), result: ContextReport },
  },
}
