import { type ComponentType, type ReactElement, useEffect } from 'react'
import { create } from 'zustand'

/**
 * A component whose module is loaded on first use, or earlier by `preload`. Unlike `lazy` it never
 * suspends: React keeps a fallback up for 300 ms, however soon the module arrives.
 */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> & { preload: () => void } {
  const useLoaded = create<{ Loaded?: ComponentType<Props> }>(() => ({}))
  const preload = (): void => {
    if (!useLoaded.getState().Loaded) void load().then((Loaded) => useLoaded.setState({ Loaded }))
  }
  function OnDemand(props: Props): ReactElement | null {
    const { Loaded } = useLoaded()
    useEffect(() => preload(), [])
    return Loaded ? <Loaded {...props} /> : null
  }
  return Object.assign(OnDemand, { preload })
}
