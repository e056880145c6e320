import type { FunctionComponent, VNode } from 'preact'
import { WEB_FEATURES } from '../features/index.ts'
import type { SlotProps, Tab } from './feature.ts'

export const TABS: readonly Tab[] = WEB_FEATURES.flatMap(({ tabs = [] }) => tabs)

type Props = { [Name in keyof SlotProps]: { name: Name } & SlotProps[Name] }[keyof SlotProps]

/** Draws what each feature has registered for the place called `name`. */
export function Slot({ name, ...props }: Props): VNode {
  return (
    <>
      {WEB_FEATURES.map(({ slots }, index) => {
        // `Props` pairs each name with its props, which TypeScript forgets once they are apart.
        const Content = slots?.[name] as FunctionComponent | undefined
        return Content && <Content key={index} {...props} />
      })}
    </>
  )
}
