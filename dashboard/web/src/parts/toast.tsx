import { capitalised } from "../data/format";
import { Signal } from "../data/signal";

const SHOWN_MS = 8000;

interface Message {
  text: string;
  failed?: boolean;
  undo?: (() => Promise<unknown>) | undefined;
}

const message = new Signal<Message | null>(null);

export function tell(told: Message): void {
  message.set(told);
  setTimeout(() => {
    if (message.value === told) message.set(null);
  }, SHOWN_MS);
}

/** Says how an action went, and resolves to whether it succeeded. */
export async function report(
  action: Promise<unknown>,
  text: string,
  undo?: Message["undo"],
): Promise<boolean> {
  try {
    await action;
    tell({ text, undo });
    return true;
  } catch (error) {
    tell({ text: `That did not work. ${capitalised((error as Error).message)}.`, failed: true });
    return false;
  }
}

export function Toast() {
  const shown = message.use();
  const undo = shown?.undo;
  return (
    <div class="toasts" role="status">
      {shown && (
        <div class={shown.failed ? "toast failed" : "toast"}>
          <span>{shown.text}</span>
          {undo && <button onClick={() => void report(undo(), "Undone.")}>Undo</button>}
        </div>
      )}
    </div>
  );
}
