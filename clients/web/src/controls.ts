import type { Hud } from "./hud/hud";
import { type PageCommand, controlOf } from "./keymap";
import type { Parts } from "./play";

const RADIANS_PER_PIXEL = 0.0022;
const RADIANS_PER_SECOND = 2.4;
/** A touchpad sends a stream of small turns of the wheel. */
const WHEEL_PAUSE_MS = 200;

/** Passes keys and the mouse to the room as controls, runs the page's own commands, and holds the pointer. */
export class Controls {
  private readonly listening = new AbortController();
  private readonly turning = new Set<string>();
  private cursor: { x: number; y: number } | undefined;
  private wheeledAt = -Infinity;
  private wantedLock = true;
  /** The page let the pointer go, and not the player. */
  private isUnlocking = false;
  /** Where the browser will not lock the pointer, the game is played without. */
  private wasLockRefused = false;

  constructor(
    private readonly parts: Parts,
    private readonly hud: Hud,
    private readonly showHelp: () => void,
  ) {
    const { canvas } = parts;
    const options = { signal: this.listening.signal };
    addEventListener("keydown", (event) => this.keyDown(event), options);
    addEventListener("keyup", (event) => this.release(event.code), options);
    canvas.addEventListener("mousedown", (event) => this.mouseDown(event), options);
    addEventListener("mouseup", (event) => this.release(`Mouse${event.button}`), options);
    addEventListener("mousemove", (event) => this.mouseMove(event), options);
    canvas.addEventListener("wheel", (event) => this.wheel(event), { ...options, passive: true });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), options);
    addEventListener("blur", () => this.releaseAll(), options);
    document.addEventListener("visibilitychange", () => this.releaseAll(), options);
    document.addEventListener("pointerlockchange", () => this.lockChanged(), options);
    addEventListener("pagehide", () => parts.room.leave(), options);
  }

  dispose(): void {
    this.listening.abort();
    if (this.isLocked()) document.exitPointerLock();
  }

  /** Once a frame. */
  steer(dt: number): void {
    const { room, settings, stage } = this.parts;
    const wantsLock = this.wantsLock();
    if (!wantsLock && this.isLocked() && !this.isUnlocking) {
      this.isUnlocking = true;
      document.exitPointerLock();
    } else if (wantsLock && !this.wantedLock) {
      // A browser may want a click for this, and then the player is asked for one.
      this.lock().catch(() => undefined);
    }
    this.wantedLock = wantsLock;

    room.setTopDown(settings.topDown);
    if (!settings.topDown) {
      const turn = Number(this.turning.has("ArrowLeft")) - Number(this.turning.has("ArrowRight"));
      room.turn(turn * RADIANS_PER_SECOND * dt, 0);
    } else if (this.cursor && !this.isInPanel()) {
      const aim = stage.aimAt(this.cursor.x, this.cursor.y);
      if (aim) room.aim(aim.yaw, aim.pitch);
    }
    this.parts.canvas.classList.toggle("is-top-down", settings.topDown);
  }

  needsClick(): boolean {
    return this.wantsLock() && !this.isLocked() && !this.wasLockRefused;
  }

  private keyDown(event: KeyboardEvent): void {
    const { room, keymap, help } = this.parts;
    if (help.isOpen || event.ctrlKey || event.metaKey || event.altKey) return;
    const isTyping = event.target instanceof HTMLInputElement && event.target.type === "text";
    if (this.hud.handleKey(event) || isTyping) return;
    // In a panel, these move among its buttons and press them.
    const isOnButton = event.target instanceof HTMLButtonElement;
    if (this.isInPanel() && (event.code === "Tab" || (isOnButton && /^(Enter|Space)$/.test(event.code)))) return;
    const key = keymap.find(event.code);
    if (!key) return;
    event.preventDefault();
    if (event.repeat) return;
    if (key.command) this.run(key.command, event.code);
    else if (event.code === "Escape") room.pause();
    else this.press(event.code);
  }

  private run(command: PageCommand, code: string): void {
    const { settings } = this.parts;
    switch (command) {
      case "chat":
      case "teamChat":
        this.releaseAll();
        return this.hud.openChat(command === "teamChat");
      case "keys":
        this.releaseAll();
        return this.showHelp();
      case "scoreboard":
        return this.hud.showScoreboard(true);
      case "camera":
        settings.topDown = !settings.topDown;
        return;
      case "overlay":
        settings.overlay = !settings.overlay;
        return;
      case "turn":
        this.turning.add(code);
    }
  }

  private press(code: string): void {
    const control = controlOf(code);
    if (control) this.parts.room.press(control);
  }

  private release(code: string): void {
    this.turning.delete(code);
    if (this.parts.keymap.find(code)?.command === "scoreboard") this.hud.showScoreboard(false);
    const control = controlOf(code);
    if (control) this.parts.room.release(control);
  }

  private releaseAll(): void {
    this.turning.clear();
    this.hud.showScoreboard(false);
    this.parts.room.releaseAll();
  }

  private mouseDown(event: MouseEvent): void {
    if (this.isInPanel()) return;
    if (!this.needsClick()) {
      this.press(`Mouse${event.button}`);
    }
    if (this.wantsLock() && !this.isLocked()) this.lock().catch(() => (this.wasLockRefused = true));
  }

  private mouseMove(event: MouseEvent): void {
    const { room, settings } = this.parts;
    if (!this.isLocked()) this.cursor = { x: event.clientX, y: event.clientY };
    if (!this.wantsLock() || this.needsClick()) return;
    const scale = -RADIANS_PER_PIXEL * settings.sensitivity;
    const pitch = event.movementY * scale * (settings.invertY ? -1 : 1);
    room.turn(event.movementX * scale, pitch);
  }

  private wheel(event: WheelEvent): void {
    if (event.deltaY === 0 || event.timeStamp - this.wheeledAt < WHEEL_PAUSE_MS) return;
    this.wheeledAt = event.timeStamp;
    const code = event.deltaY > 0 ? "WheelDown" : "WheelUp";
    this.press(code);
    this.release(code);
  }

  private lockChanged(): void {
    if (this.isLocked()) {
      this.wasLockRefused = false;
    } else if (!this.isUnlocking) {
      // The browser keeps the Escape that ends a lock to itself.
      this.releaseAll();
      if (!this.hud.closeChat()) this.parts.room.pause();
    }
    this.isUnlocking = false;
  }

  private async lock(): Promise<void> {
    await this.parts.canvas.requestPointerLock();
  }

  private isLocked(): boolean {
    return document.pointerLockElement === this.parts.canvas;
  }

  private isInPanel(): boolean {
    return this.hud.wantsPointer || this.parts.help.isOpen;
  }

  private wantsLock(): boolean {
    return !this.parts.settings.topDown && !this.isInPanel();
  }
}
