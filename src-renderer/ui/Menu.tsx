import { Menu as Base } from '@base-ui/react/menu'
import { Ellipsis, type LucideIcon } from 'lucide-react'
import { type ReactElement, useEffect } from 'react'
import { IconButton } from './Button.tsx'

export interface MenuItem {
  label: string
  icon: LucideIcon
  run: () => void
}

/** The items of each menu on screen, for the palette. */
export const mountedMenus = new Set<MenuItem[]>()

/** A list of actions behind a button: the given one, or three dots. */
export function Menu({ items, trigger }: { items: MenuItem[]; trigger?: ReactElement }): ReactElement {
  useEffect(() => {
    mountedMenus.add(items)
    return () => void mountedMenus.delete(items)
  }, [items])
  return (
    <Base.Root>
      <Base.Trigger render={trigger ?? <IconButton icon={Ellipsis} label="More actions" />} />
      <Items items={items} />
    </Base.Root>
  )
}

/** A menu with no button of its own, open beside `anchor` for as long as it is rendered. */
export function OpenMenu({
  onClose,
  ...props
}: {
  items: MenuItem[]
  anchor: Element
  onClose: () => void
}): ReactElement {
  return (
    <Base.Root open onOpenChange={(open) => open || onClose()}>
      <Items {...props} />
    </Base.Root>
  )
}

function Items({ items, anchor }: { items: MenuItem[]; anchor?: Element }): ReactElement {
  // From its end, the menu of a narrow card would cover the sidebar, and a row's would be far from its title.
  const align = anchor?.matches('article') ? 'start' : 'end'
  return (
    <Base.Portal role="region" aria-label="Open menu">
      <Base.Positioner anchor={anchor} align={align} sideOffset={4}>
        <Base.Popup className="min-w-44 rounded-lg border border-muted/40 bg-surface p-1 shadow-lg outline-none">
          {items.map(({ label, icon: Icon, run }) => (
            <Base.Item
              key={label}
              onClick={run}
              className="flex h-7 cursor-default items-center gap-2 rounded px-2 outline-none data-highlighted:bg-sunken"
            >
              <Icon className="text-muted" />
              {label}
            </Base.Item>
          ))}
        </Base.Popup>
      </Base.Positioner>
    </Base.Portal>
  )
}
