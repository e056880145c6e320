import { options } from 'preact'
import { revealReordering } from '../../shared/support/inert.ts'

/**
 * A bidi override can make a command that awaits approval read as another. This spells such marks
 * out in all text that is rendered, so that no component has to remember to.
 */
export function keepReadingOrder(): void {
  const next = options.vnode
  options.vnode = (vnode) => {
    const { type, props } = vnode
    // Preact wraps each piece of text in a node with no type, whose props are the text itself.
    if (type === null && typeof props === 'string')
      Object.assign(vnode, { props: revealReordering(props) })
    next?.(vnode)
  }
}
