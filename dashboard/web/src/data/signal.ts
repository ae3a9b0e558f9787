import { useEffect, useState } from "preact/hooks";

/** A value outside the component tree. Components that `use` it are drawn again when it changes. */
export class Signal<Value> {
  private readonly listeners = new Set<(value: Value) => void>();

  constructor(private current: Value) {}

  get value(): Value {
    return this.current;
  }

  set(value: Value): void {
    this.current = value;
    for (const listener of this.listeners) listener(value);
  }

  use(): Value {
    const [, setValue] = useState(this.current);
    useEffect(() => {
      setValue(this.current);
      this.listeners.add(setValue);
      return () => this.listeners.delete(setValue);
    }, []);
    return this.current;
  }
}
