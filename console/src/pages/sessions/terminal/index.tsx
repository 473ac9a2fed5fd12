import "@xterm/xterm/css/xterm.css";
import { useLayoutEffect, useRef, useState } from "react";
import { Button, FailureNotice, Notice } from "../../../kit/index.ts";
import { useStore } from "../../../state/index.ts";
import { useWords } from "../words.ts";
import { linkTo } from "./link.ts";

/** What a phone's keyboard lacks. */
const keys = { Esc: "\u001b", Tab: "\t", "Ctrl-C": "\u0003", "↑": "\u001b[A", "↓": "\u001b[B" };

export default function TerminalPane({ session }: { session: string }) {
  const t = useWords().terminal;
  const [link] = useState(() => linkTo(session));
  const state = useStore(link.state);
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => link.showIn(holder.current as HTMLElement), [link]);

  const restart = (
    <Button small onClick={() => link.connect()}>
      {t.restart}
    </Button>
  );

  return (
    <div className="sessions-terminal">
      {state === "ended" && <Notice action={restart}>{t.ended}</Notice>}
      {state === "wrongNode" && <Notice>{t.wrongNode(link.node)}</Notice>}
      {typeof state === "object" && <FailureNotice failure={state} onRetry={() => link.connect()} />}
      <div ref={holder} className="sessions-screen-holder" />
      <div className="row sessions-keys">
        {Object.entries(keys).map(([name, typed]) => (
          // Keeps the focus, and so the keyboard, on the terminal.
          <Button key={name} small onMouseDown={(event) => event.preventDefault()} onClick={() => link.type(typed)}>
            {name}
          </Button>
        ))}
      </div>
      <small className="muted" role="status">
        {state === "connecting" ? t.connecting : t.hint}
      </small>
    </div>
  );
}
