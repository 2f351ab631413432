import { clsx } from 'clsx'
import { diffLines } from 'diff'
import { type ReactElement, useMemo } from 'react'

/** The whole later text, with the lines that came and went. */
export function PlanDiff({ from, to }: { from: string; to: string }): ReactElement {
  const parts = useMemo(() => diffLines(`${from.trimEnd()}\n`, `${to.trimEnd()}\n`), [from, to])
  return (
    <pre className="leading-5 wrap-anywhere whitespace-pre-wrap">
      {parts.map(({ value, added, removed }, index) => {
        const Changed = added ? 'ins' : 'del'
        const Part = added || removed ? Changed : 'span'
        const tint = clsx(
          added && "bg-pass-bg before:content-['+']",
          removed && "bg-fail-bg before:content-['−']",
        )
        return (
          <Part
            key={index}
            className={clsx('relative block pl-6 no-underline before:absolute before:left-2', tint)}
          >
            {value}
          </Part>
        )
      })}
    </pre>
  )
}
