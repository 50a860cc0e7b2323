/** Controls that do something when a press on them ends. */
const PRESSABLE = 'button, a, summary, label, [type=checkbox], [role^=menuitem]'

/** Controls that people press in quick succession, and mean each press. */
const REPEATABLE = 'input, textarea, select, label, summary, [data-repeats]'

/** A press that lasts longer is a drag, or its end was missed. */
const LONGEST_PRESS_MS = 3000

let pressEnd = Promise.resolve()
let firstClicked: Element | null = null

/** Resolves once a press in progress has become a click. Drawing before that could move the control away. */
export function afterPress(): Promise<void> {
  return pressEnd
}

export function watchPresses(): void {
  addEventListener('pointerdown', beginPress, { capture: true })
  addEventListener('click', dropSecondClick, { capture: true })
  addEventListener('keydown', dropHeldEnter, { capture: true })
}

function controlAt({ target }: Event, selector: string): Element | null {
  return target instanceof Element ? target.closest(selector) : null
}

function beginPress(event: PointerEvent): void {
  if (event.button !== 0 || !controlAt(event, PRESSABLE)) return

  pressEnd = new Promise((resolve) => {
    const signal = AbortSignal.timeout(LONGEST_PRESS_MS)
    signal.onabort = () => resolve()
    // The click follows in the same task as the release.
    for (const end of ['pointerup', 'pointercancel'])
      addEventListener(end, () => setTimeout(resolve), { capture: true, signal })
  })
}

/** A double click acts once. Its second click could land on what the first has brought up, such as the next approval. */
function dropSecondClick(event: MouseEvent): void {
  const repeatable = controlAt(event, REPEATABLE)
  if (event.detail === 1) firstClicked = repeatable
  if (event.detail <= 1 || (repeatable && firstClicked?.contains(repeatable))) return

  event.preventDefault()
  event.stopPropagation()
}

/** Enter that is held on a control acts once. The browser would click it at each repeat of the key. */
function dropHeldEnter(event: KeyboardEvent): void {
  const isHeld = event.key === 'Enter' && event.repeat
  if (!isHeld || !controlAt(event, PRESSABLE) || controlAt(event, REPEATABLE)) return

  event.preventDefault()
  event.stopPropagation()
}
