import type { FunctionComponent, VNode } from 'preact'
import type { SlotProps } from './feature.ts'
import { loadedFeatures } from './loaded-features.ts'

type Props = { [Name in keyof SlotProps]: { name: Name } & SlotProps[Name] }[keyof SlotProps]

/** Draws what each feature has registered for the place called `name`. */
export function Slot({ name, ...props }: Props): VNode {
  return (
    <>
      {loadedFeatures.value.map(({ slots }, index) => {
        // `Props` pairs each name with its props, which TypeScript forgets once they are apart.
        const Content = slots?.[name] as FunctionComponent | undefined
        return Content && <Content key={index} {...props} />
      })}
    </>
  )
}
