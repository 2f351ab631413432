/** Longer than any read that a screen waits for. */
const QUIET_MS = 1500

/** Gives the time from the last input of `act` to the frame after the last change to the page. */
async function settled(page, act) {
  await page.evaluate((quietMs) => {
    let [from, to, timer] = [0, 0, 0]
    const inputs = new AbortController()
    for (const type of ['click', 'keydown', 'input'])
      addEventListener(type, ({ timeStamp }) => (from = timeStamp), { capture: true, signal: inputs.signal })
    window.settled = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        requestAnimationFrame(() => void scheduler.postTask(() => (to = performance.now())))
        clearTimeout(timer)
        timer = setTimeout(() => {
          observer.disconnect()
          inputs.abort()
          resolve(to - from)
        }, quietMs)
      })
      observer.observe(document.body, { subtree: true, childList: true, characterData: true })
    })
  }, QUIET_MS)
  await act()
  return page.evaluate(() => window.settled)
}

/** Opens each screen for the first time. */
export async function screens({ page, report }) {
  const time = (name, act) => report(name, () => settled(page, act))
  const filter = page.getByLabel('Filter', { exact: true })
  const go = (name) => page.getByRole('navigation', { name: 'Forge' }).getByRole('button', { name }).first()

  await time('Board, filtered', () => filter.fill('größe refund 77'))
  await settled(page, () => filter.fill(''))
  for (const view of ['List', 'Graph'])
    await time(view, () => page.getByLabel('View').getByText(view, { exact: true }).click())
  await settled(page, () => page.getByLabel('View').getByText('Board', { exact: true }).click())
  const names = ['Features', 'Workflows', 'Autopilot', 'Insights', 'Memory', 'Project settings', 'Inbox']
  for (const name of names) await time(name, () => go(name).click())
  await time('Settings', () => go(/^Settings/).click())
  await time('Diagnostics', () => page.getByRole('button', { name: 'Diagnostics' }).click())
  await time('Board', () => go('Board').click())
  await time('Palette', () => page.keyboard.press('ControlOrMeta+k'))
  await time('Palette, searching', () => page.keyboard.insertText('refund'))
  await page.keyboard.press('Escape')
}
