const KEY = "gavel.settings.v1";

export const SENSITIVITY = { min: 0.2, max: 4 };

const DEFAULTS = {
  name: "",
  /** Empty leaves the choice to the game. */
  class: "",
  sensitivity: 1,
  invertY: false,
  muted: false,
  topDown: false,
  overlay: false,
  showServerPosition: false,
};

export type Settings = typeof DEFAULTS;

/** The player's choices. Each change is remembered, where the browser allows that. */
export function loadSettings(): Settings {
  const settings = { ...DEFAULTS };
  try {
    const kept = JSON.parse(localStorage.getItem(KEY) ?? "{}") as Record<string, unknown>;
    for (const [name, value] of Object.entries(DEFAULTS)) {
      if (typeof kept[name] === typeof value) Reflect.set(settings, name, kept[name]);
    }
  } catch {
    // Storage is blocked or damaged, so the defaults stand.
  }
  settings.sensitivity = Math.min(Math.max(settings.sensitivity, SENSITIVITY.min), SENSITIVITY.max);
  return new Proxy(settings, {
    set(target, name, value) {
      Reflect.set(target, name, value);
      try {
        localStorage.setItem(KEY, JSON.stringify(target));
      } catch {
        // It then lasts until the page is closed.
      }
      return true;
    },
  });
}
