import { CONTROL_HELP, type Control, USUAL_KEYS } from "@gavel/client";

/** What the page does itself, and the game never hears of. */
export type PageCommand = "chat" | "teamChat" | "scoreboard" | "camera" | "overlay" | "keys" | "turn";

/** One line of the list of keys. */
export interface Key {
  group: string;
  label: string;
  /** `KeyboardEvent.code`s, and the mouse's. */
  codes: string[];
  /** The names by which the HUD asks for the first key. */
  actions?: string[];
  command?: PageCommand;
}

const PAGE_KEYS: Key[] = [
  { group: "Move", label: "Turn", codes: ["ArrowLeft", "ArrowRight"], command: "turn" },
  { group: "Menus", label: "Scoreboard", codes: ["Tab"], command: "scoreboard" },
  { group: "Menus", label: "Chat", codes: ["KeyT"], command: "chat" },
  { group: "Menus", label: "Team chat", codes: ["KeyY"], command: "teamChat" },
  { group: "View", label: "First person or top down", codes: ["KeyK"], command: "camera" },
  { group: "View", label: "Network overlay", codes: ["Backquote"], command: "overlay" },
  { group: "View", label: "Keys and options", codes: ["F1"], command: "keys" },
];

const CODES = new Map<string, string>(Object.entries(USUAL_KEYS));
const CONTROLS = new Map(Array.from(CODES, ([control, code]) => [code, control as Control]));

export function controlOf(code: string): Control | undefined {
  return CONTROLS.get(code);
}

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

/** The game's controls and the page's commands, with the names that the player's keyboard has on its keys. */
export class Keymap {
  readonly keys: Key[] = [
    ...CONTROL_HELP.map(({ controls, ...line }) => ({ ...line, codes: controls.flatMap((it) => CODES.get(it) ?? []) })),
    ...PAGE_KEYS,
  ];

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

  /** The key of a gating action, or of a control such as `ability_1`. Empty if it has none. */
  keyOf(action: string): string {
    const code = CODES.get(action) ?? this.keys.find((key) => key.actions?.includes(action))?.codes[0];
    return code === undefined ? "" : this.nameOf(code);
  }

  keyOfCommand(command: PageCommand): string {
    return this.nameOf(this.keys.find((key) => key.command === command)?.codes[0] ?? "");
  }

  find(code: string): Key | undefined {
    return this.keys.find((key) => key.codes.includes(code));
  }
}
