import type { NamedValue, VariableView } from "@gavel/client";

import { clock, el, setText, show } from "../dom";
import { Rows } from "./lists";

const MOST_ROWS = 12;

/** The game's variables, whatever they are. Its flags are bookkeeping, and are left out. */
export class Variables {
  readonly node = el("div", "variables panel");
  private readonly rows = new Rows<VariableView>(this.node, () => {
    const [name, value] = [el("bdi", "clip"), el("bdi", "variable-value clip")];
    return {
      node: el("div", "variable", name, value),
      draw(it) {
        setText(name, it.holder ? `${it.title} (${it.holder.text.text})` : it.title);
        setText(value, words(it.value));
      },
    };
  });

  draw(variables: VariableView[]): void {
    const shown = variables.filter((it) => !it.is_flag).slice(0, MOST_ROWS);
    show(this.node, shown.length > 0);
    this.rows.draw(shown);
  }
}

function words({ kind, number, text }: NamedValue): string {
  if (kind === "flag") return number ? "Yes" : "No";
  return kind === "deadline" ? clock(number) : text.text;
}
