import { createLogUpdate } from "log-update";
import type { Paint } from "./style.ts";

const FRAME_MS = 120;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";

export const spinnerAt = (now: number, paint: Paint): string =>
  paint("cyan", SPINNER.charAt(Math.floor(now / FRAME_MS) % SPINNER.length));

export interface LiveText {
  /** Runs `print`, whose lines then stand above the live text. */
  above(print: () => void): void;
  close(): void;
}

/** Keeps redrawing text at the bottom of a terminal. While `render` returns undefined, nothing is drawn. */
export function showLive(terminal: NodeJS.WriteStream, render: () => string | undefined): LiveText {
  // Hiding the cursor would install signal handlers, and leave it hidden after a kill.
  const update = createLogUpdate(terminal, { showCursor: true });
  const draw = (): void => {
    const text = render();
    if (text !== undefined) update(text);
  };
  const timer = setInterval(draw, FRAME_MS).unref();
  return {
    above(print) {
      update.clear();
      print();
      draw();
    },
    close() {
      clearInterval(timer);
      update.clear();
    },
  };
}
