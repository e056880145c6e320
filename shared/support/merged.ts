type Intersection<Union> = (Union extends unknown ? (member: Union) => void : never) extends (
  member: infer All,
) => void
  ? All
  : never

export type Merged<Source, Part extends string> = Intersection<
  Extract<Source, Record<Part, unknown>>[Part]
>

/** One part of every source, merged into one object that keeps each member's type. */
export function merged<Source extends object, Part extends string>(
  sources: readonly Source[],
  part: Part,
): Merged<Source, Part> {
  return Object.assign({}, ...sources.map((source) => Reflect.get(source, part)))
}
