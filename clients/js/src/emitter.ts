type Listeners<Events> = { [Name in keyof Events]?: Set<(value: Events[Name]) => void> };

/** Events by name, each with one value. */
export class Emitter<Events> {
  private readonly listeners: Listeners<Events> = {};

  /** Gives a function that stops the listening. */
  on<Name extends keyof Events>(name: Name, listener: (value: Events[Name]) => void): () => void {
    const all = (this.listeners[name] ??= new Set());
    all.add(listener);
    return () => void all.delete(listener);
  }

  emit<Name extends keyof Events>(name: Name, value: Events[Name]): void {
    for (const listener of [...(this.listeners[name] ?? [])]) {
      try {
        listener(value);
      } catch (error) {
        // It is reported as uncaught, and the other listeners still hear of this update.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
