import type { Problem } from "../problem";
import { el } from "../dom";
import { button } from "./widgets";

/** One message in the middle of the page, over all else. */
export class Notice {
  private readonly root = el("div", "page-notice");

  constructor() {
    this.hide();
    document.body.append(this.root);
  }

  wait(title: string, text = "", onCancel?: () => void): void {
    const cancel = onCancel ? [button("Cancel", onCancel)] : [];
    this.show("status", el("div", "page-spinner"), el("h2", "", title), el("p", "", text), ...cancel);
  }

  /** Resolves when the player presses its button. */
  fail(problem: Problem, wayOut: string): Promise<void> {
    return new Promise((resolve) => {
      const onward = button(wayOut, resolve, "is-primary");
      this.show("alert", el("h2", "", problem.title), el("p", "", problem.message), onward);
    });
  }

  hide(): void {
    this.root.hidden = true;
    this.root.replaceChildren();
  }

  private show(role: "status" | "alert", ...content: HTMLElement[]): void {
    const card = el("div", "page-card", ...content);
    card.role = role;
    this.root.replaceChildren(card);
    this.root.hidden = false;
  }
}
