import type { VNode } from 'preact'

const RING = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18'

const PATHS = {
  alert: `${RING}M12 8v5m0 3v.01`,
  at: 'M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8m4 0v5c0 4 5 4 5-1a9 9 0 1 0-4 7.5',
  back: 'm15 5-7 7 7 7',
  camera: 'M3 7h4l2-3h6l2 3h4v13H3zm9 2.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7',
  chat: 'M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3',
  check: 'm5 13 4 4L19 7',
  chevron: 'm9 6 6 6-6 6',
  circle: RING,
  close: 'M6 6l12 12M18 6 6 18',
  compose: 'M11 4H7a3 3 0 0 0-3 3v10a3 3 0 0 0 3 3h10a3 3 0 0 0 3-3v-4M10 14l1-4 7-7 3 3-7 7z',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  done: `${RING}M8 12.5l3 3 5-6`,
  down: 'M12 5v14m-6-6 6 6 6-6',
  edit: 'm4 20 1-5L16 4l4 4L9 19zM13 7l4 4',
  file: 'M6 3h8l5 5v13H6zm7 0v6h6',
  filter: 'M4 7h16M7 12h10m-7 5h4',
  flow: 'M9 3h6v5H9zM3 16h6v5H3zm12 0h6v5h-6zm-3-8v4m-6 4v-4h12v4',
  fork: 'M12 21v-7L6 8V3m6 11 6-6V3M3 6l3-3 3 3m6 0 3-3 3 3',
  info: `${RING}M12 16v-5m0-3v.01`,
  list: 'M10 6h10M10 12h10M10 18h10M4 6h2m-2 6h2m-2 6h2',
  microphone: 'M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zm-4 5a7 7 0 0 0 14 0m-7 7v3',
  more: 'M12 4.5a.7.7 0 1 0 .01 0m0 6.8a.7.7 0 1 0 .01 0m0 6.8a.7.7 0 1 0 .01 0',
  panel: 'M6 4h12a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3m8 0v16',
  play: 'M7 5v14l12-7z',
  plus: 'M12 5v14M5 12h14',
  refresh: 'M20 4v5h-5m4.5 0a8 8 0 1 0 .3 5',
  search: 'M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14m5 12 5 5',
  shield: 'm12 3 8 3v6c0 4-3 7.5-8 9-5-1.5-8-5-8-9V6z',
  sliders:
    'M4 7h9m4 0h3M4 17h3m4 0h9M15 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4M9 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4',
  spark: 'm12 3 2.5 6.5L21 12l-6.5 2.5L12 21l-2.5-6.5L3 12l6.5-2.5z',
  spinner: 'M12 3a9 9 0 1 0 9 9',
  stop: 'M7 7h10v10H7z',
  terminal: 'm5 7 5 5-5 5m8 1h6',
  undo: 'M9 4 4 9l5 5M4 9h11a5 5 0 0 1 0 10h-4',
  up: 'M12 19V5m-6 6 6-6 6 6',
}

export type IconName = keyof typeof PATHS

/** Screen readers skip icons, so the meaning must also be given in text. */
export function Icon({ name, size = 18 }: { name: IconName; size?: number }): VNode {
  return (
    <svg
      class="icon"
      data-icon={name}
      width={size}
      height={size}
      viewBox="0 0 24 24"
      fill="none"
      stroke="currentColor"
      stroke-width="1.8"
      stroke-linecap="round"
      stroke-linejoin="round"
      aria-hidden="true"
    >
      <path d={PATHS[name]} />
    </svg>
  )
}
