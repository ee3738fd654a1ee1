import type { Core } from "../generated/gavel_web.js";

/** A core, which is never called again once it has panicked. */
export class Guard {
  onPanic: (message: string) => void = () => {};
  private hasPanicked = false;

  constructor(private readonly core: Core) {}

  /** Gives nothing after a panic. Any other error is the caller's, such as a control that does not exist. */
  use<T>(job: (core: Core) => T): T | undefined {
    try {
      return this.hasPanicked ? undefined : job(this.core);
    } catch (error) {
      const isPanic = error instanceof Error && (error instanceof WebAssembly.RuntimeError || error.message.startsWith("panicked"));
      if (!isPanic) throw error;
      this.hasPanicked = true;
      this.onPanic(error.message);
      return undefined;
    }
  }

  /** One of the core's views, which cross as JSON. */
  read<View>(json: (core: Core) => string): View | undefined {
    return (JSON.parse(this.use(json) ?? "null") as View | null) ?? undefined;
  }
}
