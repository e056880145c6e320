import './error-report.css'
import type { VNode } from 'preact'
import { caretLines, frameName, valuesIn } from '../../shared/protocol/describe-error.ts'
import type { ErrorReport, Frame, SideOutput } from '../../shared/protocol/error-report.ts'
import { CodeBlock } from './code-block.tsx'

/** Where an error happened. Each frame opens to show its values. */
export function ErrorPlace({ report }: { report: ErrorReport }): VNode {
  const { syntax, stack = [], hasMoreFrames } = report
  return (
    <>
      {syntax && (
        <div class="syntax-place">
          <p class="hint">
            Line {syntax.line}, column {syntax.column}
          </p>
          <CodeBlock source={caretLines(syntax)} language="" />
        </div>
      )}
      {stack.length > 0 && (
        <ol class="plain-list error-stack" aria-label="Stack">
          {stack.map((frame, index) => (
            <FrameRow key={index} frame={frame} />
          ))}
          {hasMoreFrames && <li class="hint">The stack goes on.</li>}
        </ol>
      )}
    </>
  )
}

function FrameRow({ frame }: { frame: Frame }): VNode {
  const values = valuesIn(frame)
  return (
    <li>
      <details>
        <summary>
          <code>{frameName(frame)}</code>
          {frame.line && <span class="hint"> line {frame.line}</span>}
          <code class="error-expression">{frame.expression}</code>
        </summary>
        <p class="plain-text error-values">{values.join('\n') || 'No variables'}</p>
      </details>
    </li>
  )
}

export function SideOutputView({ output }: { output: SideOutput }): VNode {
  const { transcript, forkedErrors = [] } = output
  return (
    <>
      {forkedErrors.map((error, index) => (
        <div key={index} class="side-output">
          <p class="plain-text" data-tone="danger">
            In a forked process: {error.message}
          </p>
          <ErrorPlace report={error} />
        </div>
      ))}
      {transcript && (
        <div class="side-output">
          <p class="hint">Transcript</p>
          <CodeBlock source={transcript} language="" />
        </div>
      )}
    </>
  )
}
