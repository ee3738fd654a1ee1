/** The orders: kick, change phase and reload. */

/** @import { Call, Diagnostic, Player, Reload, Room } from "./api.js" */
import { Refused, explain, pause } from "./api.js";
import { find, make, part, setOptions } from "./dom.js";

const TOAST_MS = 4000;

export class Actions {
  #call;
  #phases = find("phases", HTMLSelectElement);
  #reloadButton = find("reload", HTMLButtonElement);
  #dialog = find("kick", HTMLDialogElement);
  #reason = find("kick-reason", HTMLInputElement);
  /** @type {Player | null} */
  #suspect = null;
  #phase = "";
  #toasts = 0;

  /**
   * @param {Call} call
   * @param {AbortSignal} signal
   */
  constructor(call, signal) {
    this.#call = call;
    /** @type {(id: string, type: string, act: () => Promise<string>) => void} */
    const on = (id, type, act) => {
      const listener = (/** @type {Event} */ event) => {
        event.preventDefault();
        void act().then(
          (news) => this.#toast(news, false),
          (/** @type {unknown} */ error) => this.#toast(`Not done: ${explain(error)}.`, true),
        );
      };
      part(id).addEventListener(type, listener, { signal });
    };
    on("phase-form", "submit", () => this.#setPhase());
    on("kick-form", "submit", () => this.#kick());
    on("reload", "click", () => this.#reload());
    const close = () => {
      this.#dialog.close();
    };
    part("kick-cancel").addEventListener("click", close, { signal });
    signal.addEventListener("abort", close);
  }

  /** @param {Room} room */
  show(room) {
    setOptions(this.#phases, room.phases);
    if (room.phase !== this.#phase) this.#phases.value = this.#phase = room.phase;
  }

  /** @param {Player} player */
  offerKick(player) {
    this.#suspect = player;
    part("kick-title").replaceChildren("Kick ", make("bdi", "", player.name), "?");
    this.#reason.value = "";
    this.#dialog.showModal();
  }

  async #kick() {
    this.#dialog.close();
    if (!this.#suspect) return "";
    const { id, name } = this.#suspect;
    await this.#call(`/players/${String(id)}/kick`, { reason: this.#reason.value });
    return `Kicked ${name}.`;
  }

  async #setPhase() {
    const phase = this.#phases.value;
    await this.#call("/phase", { phase });
    return `The phase is ${phase} until the match's next stage.`;
  }

  async #reload() {
    this.#reloadButton.disabled = true;
    try {
      /** @type {Reload} */
      let outcome = await this.#call("/reload", {});
      while (outcome.status === "loading") {
        await pause(500);
        outcome = await this.#call("/reload");
      }
      if (outcome.error) throw new Refused(422, outcome);
      const news = outcome.status === "reloaded" ? "Reloaded" : "The files have not changed";
      report(`${news}, with warnings`, outcome.diagnostics);
      return `${news}.`;
    } catch (error) {
      if (error instanceof Refused) report("Not reloaded: the old game goes on", error.diagnostics);
      throw error;
    } finally {
      this.#reloadButton.disabled = false;
    }
  }

  /**
   * @param {string} text
   * @param {boolean} isError
   */
  async #toast(text, isError) {
    const [toast, number] = [part("toast"), ++this.#toasts];
    toast.textContent = text;
    toast.classList.toggle("error", isError);
    toast.hidden = false;
    await pause(TOAST_MS);
    if (number === this.#toasts) toast.hidden = true;
  }
}

/**
 * @param {string} title
 * @param {Diagnostic[]} faults
 */
function report(title, faults) {
  if (faults.length === 0) return;
  const items = faults.map(({ severity, file, line, column, message, excerpt, hint }) =>
    make(
      "li",
      `is-${severity}`,
      make("p", "muted", line ? [file, line, column].join(":") : file),
      make("p", "", message),
      excerpt ? make("pre", "", excerpt) : "",
      make("p", "muted", hint ?? ""),
    ),
  );
  part("report-title").textContent = title;
  part("report-faults").replaceChildren(...items);
  find("report", HTMLDialogElement).showModal();
}
