import { USUAL_KEYS } from "../generated/constants.js";
import type { Control, Room } from "./room.js";

const RADIANS_PER_PIXEL = 0.0022;
/** A touchpad sends a stream of small turns of the wheel. */
const WHEEL_PAUSE_MS = 200;

export interface BindOptions {
  /** In place of the usual ones: a `KeyboardEvent.code`, `Mouse0`, `WheelUp` or `WheelDown`, or null for none. */
  keys?: Partial<Record<Control, string | null>>;
  sensitivity?: number;
  invertY?: boolean;
}

/**
 * Passes the keyboard and the mouse to a room. A click on `element` locks the pointer to it. It ends
 * when the room closes, or when the function that it gives is called.
 */
export function bindControls(room: Room, element: HTMLElement, { keys, sensitivity = 1, invertY = false }: BindOptions = {}): () => void {
  const bound = Object.entries({ ...USUAL_KEYS, ...keys }) as [Control, string | null][];
  const controlsOf = (code: string): Control[] => bound.filter((it) => it[1] === code).map((it) => it[0]);
  const press = (code: string): void => controlsOf(code).forEach((it) => room.press(it));
  const release = (code: string): void => controlsOf(code).forEach((it) => room.release(it));
  const isLocked = (): boolean => document.pointerLockElement === element;
  let wheeledAt = -Infinity;

  function keyDown(event: KeyboardEvent): void {
    const { target, code } = event;
    const isTyping = target instanceof HTMLElement && (target.isContentEditable || target.matches("input, textarea, select"));
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !/^(Control|Meta|Alt)/.test(code);
    if (isTyping || isShortcut || controlsOf(code).length === 0) return;
    event.preventDefault();
    if (!event.repeat) press(code);
  }

  async function mouseDown({ button }: MouseEvent): Promise<void> {
    if (isLocked()) press(`Mouse${button}`);
    else await element.requestPointerLock();
  }

  function mouseMove({ movementX, movementY }: MouseEvent): void {
    const scale = -RADIANS_PER_PIXEL * sensitivity;
    if (isLocked()) room.turn(movementX * scale, movementY * scale * (invertY ? -1 : 1));
  }

  function wheel({ deltaY, timeStamp }: WheelEvent): void {
    if (!isLocked() || deltaY === 0 || timeStamp - wheeledAt < WHEEL_PAUSE_MS) return;
    wheeledAt = timeStamp;
    for (const pass of [press, release]) pass(deltaY > 0 ? "WheelDown" : "WheelUp");
  }

  const listening = new AbortController();
  const options = { signal: listening.signal };
  addEventListener("keydown", keyDown, options);
  addEventListener("keyup", (event) => release(event.code), options);
  // A browser refuses the lock just after Escape, and the next click gets it.
  element.addEventListener("mousedown", (event) => void mouseDown(event).catch(() => undefined), options);
  addEventListener("mouseup", (event) => release(`Mouse${event.button}`), options);
  addEventListener("mousemove", mouseMove, options);
  element.addEventListener("wheel", wheel, { ...options, passive: true });
  element.addEventListener("contextmenu", (event) => event.preventDefault(), options);
  addEventListener("blur", () => room.releaseAll(), options);
  document.addEventListener("visibilitychange", () => room.releaseAll(), options);
  document.addEventListener("pointerlockchange", () => isLocked() || room.releaseAll(), options);

  function unbind(): void {
    if (listening.signal.aborted) return;
    listening.abort();
    room.releaseAll();
    if (isLocked()) document.exitPointerLock();
  }
  room.on("close", unbind);
  return unbind;
}
