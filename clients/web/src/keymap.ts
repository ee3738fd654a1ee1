import { type ControlCommand, type ControlKey, keyList } from "#wasm";

const NAMES: Record<string, string> = {
  Mouse0: "Left click",
  Mouse2: "Right click",
  WheelDown: "Wheel ↓",
  WheelUp: "Wheel ↑",
  ArrowLeft: "←",
  ArrowRight: "→",
  ShiftLeft: "Shift",
  Escape: "Esc",
  Backquote: "`",
  BracketLeft: "[",
  BracketRight: "]",
  Semicolon: ";",
  Quote: "'",
};

type Layout = ReadonlyMap<string, string>;

/** The core's bindings, with the names that the player's keyboard has on its keys. */
export class Keymap {
  readonly keys = JSON.parse(keyList()) as ControlKey[];

  private constructor(private readonly layout: Layout | undefined) {}

  /** Not every browser tells the layout. Keys are then named as on a US keyboard. */
  static async load(): Promise<Keymap> {
    const { keyboard } = navigator as { keyboard?: { getLayoutMap(): Promise<Layout> } };
    return new Keymap(await keyboard?.getLayoutMap().catch(() => undefined));
  }

  nameOf(code: string): string {
    const printed = code.startsWith("Digit") ? undefined : this.layout?.get(code)?.toUpperCase();
    return printed ?? NAMES[code] ?? code.replace(/^(Key|Digit)/, "");
  }

  /** The key of a gating action, or of `ability.0` and the like. Empty if it has none. */
  keyOf(action: string): string {
    const [series, place] = action.split(".");
    const code =
      this.keys.find((key) => key.actions.includes(action))?.codes[0] ??
      this.keys.find((key) => key.series === series)?.codes[Number(place)];
    return code === undefined ? "" : this.nameOf(code);
  }

  keyOfCommand(command: ControlCommand): string {
    return this.nameOf(this.keys.find((key) => key.command === command)?.codes[0] ?? "");
  }

  find(code: string): ControlKey | undefined {
    return this.keys.find((key) => key.codes.includes(code));
  }
}
