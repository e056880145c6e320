import type { ComponentProps, VNode } from 'preact'
import { useRef } from 'preact/hooks'
import { IconButton } from '../ui/button.tsx'
import type { IconName } from '../ui/icon.tsx'

type OnFiles = (files: FileList | null) => void

export function AttachButtons({ camera, onFiles }: { camera: boolean; onFiles: OnFiles }): VNode {
  return (
    <>
      <Picker icon="plus" label="Attach files" input={{ multiple: true }} onFiles={onFiles} />
      <Picker
        icon="camera"
        label="Take a photo"
        input={{ accept: 'image/*', capture: 'environment' }}
        hidden={!camera}
        onFiles={onFiles}
      />
    </>
  )
}

interface PickerProps {
  icon: IconName
  label: string
  input: Pick<ComponentProps<'input'>, 'multiple' | 'accept' | 'capture'>
  /** Hides only the button. The file input must stay, since its picker may still be open. */
  hidden?: boolean
  onFiles: OnFiles
}

function Picker({ icon, label, input, hidden, onFiles }: PickerProps): VNode {
  const field = useRef<HTMLInputElement>(null)
  return (
    <>
      {!hidden && <IconButton icon={icon} label={label} onClick={() => field.current?.click()} />}
      <input
        {...input}
        ref={field}
        type="file"
        hidden
        onChange={({ currentTarget }) => {
          onFiles(currentTarget.files)
          // Without this reset, picking the same file again would fire no change event.
          currentTarget.value = ''
        }}
      />
    </>
  )
}
