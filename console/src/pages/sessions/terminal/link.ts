import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import { randomKey } from "../../../api/client.ts";
import { api, ApiError, type Failure } from "../../../api/index.ts";
import { type Reconnecting, reconnecting } from "../../../api/reconnecting.ts";
import { login } from "../../../state/account.ts";
import { createStore } from "../../../state/index.ts";

type Frame = { type: "screen" | "output"; text: string } | { type: "typed"; seq: number } | { type: "beat" };

const shellEnded = 4000;
const wrongNode = 4421;
const mostKept = 8;
/** Up to 8,192 characters, so that a long paste fits in frames. */
const piece = /.{1,8192}/gsu;

/** A session's terminal. It lives outside React, so switching tabs or sessions interrupts nothing. */
export class Link {
  readonly element = Object.assign(document.createElement("div"), { className: "sessions-screen" });
  readonly state = createStore<"connecting" | "open" | "ended" | "wrongNode" | Failure>("connecting");
  /** The address of the node that has its shell, in a cluster. */
  node = "";
  private readonly screen = new Terminal({
    scrollback: 5000,
    fontSize: 13,
    fontFamily: getComputedStyle(document.body).getPropertyValue("--mono"),
    theme: { background: "#0f1319", foreground: "#e6eaf0" },
    minimumContrastRatio: 4.5,
  });
  private readonly fitter = new FitAddon();
  private readonly keyboard = randomKey();
  /** Typed, and not yet known to have arrived. */
  private unconfirmed: { seq: number; keys: string }[] = [];
  private seq = 0;
  private shell?: string;
  private socket?: Reconnecting;

  constructor(private readonly session: string) {
    this.screen.loadAddon(this.fitter);
    this.screen.onData((typed) => this.type(typed));
    this.screen.onResize(() => this.socket?.send({ type: "size", ...this.size }));
    // Tab is the shell's, so Shift+Tab is the keyboard's way out.
    this.screen.attachCustomKeyEventHandler(({ key, shiftKey }) => !(key === "Tab" && shiftKey));
  }

  /** Returns the way to take it out again. */
  showIn(parent: HTMLElement): () => void {
    parent.append(this.element);
    if (!this.screen.element) this.screen.open(this.element);
    this.fitter.fit();
    this.screen.focus();
    if (!this.socket) this.connect();
    const observer = new ResizeObserver(() => this.fitter.fit());
    observer.observe(parent);
    return () => {
      observer.disconnect();
      this.element.remove();
    };
  }

  type(typed: string): void {
    if (this.state.get() === "ended") return;
    for (const keys of typed.match(piece) ?? []) {
      this.unconfirmed.push({ seq: ++this.seq, keys });
      // Before the screen has come, this would overtake what is waiting.
      if (this.state.get() === "open")
        this.socket?.send({ type: "keys", keyboard: this.keyboard, seq: this.seq, keys });
    }
  }

  connect(): void {
    this.state.set("connecting");
    this.screen.focus();
    this.socket = reconnecting<Frame>({
      path: () => this.ticket(),
      silenceMs: 20_000,
      onFrame: (frame) => this.hear(frame),
      onLost: (cause) => {
        if (cause === wrongNode) {
          this.socket?.close();
          return this.state.set("wrongNode");
        }
        const refused = cause instanceof ApiError && cause.status > 0;
        if (refused || cause === shellEnded) this.socket?.close();
        if (cause === shellEnded) this.shell = undefined;
        if (cause === shellEnded) this.unconfirmed = [];
        this.state.set(refused ? cause : cause === shellEnded ? "ended" : "connecting");
      },
    });
  }

  close(): void {
    this.socket?.close();
    this.screen.dispose();
  }

  private get size() {
    return { cols: Math.min(this.screen.cols, 500), rows: Math.min(this.screen.rows, 200) };
  }

  private async ticket(): Promise<string> {
    const { id, path } = await api.post<{ id: string; path: string }>(
      `/api/session/${this.session}/terminal`,
      this.size,
    );
    // What was meant for one shell must not run in another, which may be in a different folder.
    if (this.shell && this.shell !== id) this.unconfirmed = [];
    this.shell = id;
    this.node = new URL(path, location.href).searchParams.get("node") ?? "";
    return path;
  }

  private hear(frame: Frame): void {
    if (frame.type === "output") this.screen.write(frame.text);
    if (frame.type === "typed") this.unconfirmed = this.unconfirmed.filter(({ seq }) => seq > frame.seq);
    if (frame.type !== "screen") return;
    this.screen.write(`\u001bc${frame.text}`);
    this.socket?.send({ type: "size", ...this.size });
    for (const each of this.unconfirmed) this.socket?.send({ type: "keys", keyboard: this.keyboard, ...each });
    this.state.set("open");
  }
}

const links = new Map<string, Link>();

function keepOnly(count: number): void {
  for (const [session, link] of [...links].slice(0, Math.max(0, links.size - count))) {
    link.close();
    links.delete(session);
  }
}

// Whoever signs in next must not find these screens.
login.watch(() => keepOnly(0));

/** The ones used last stay connected. The server keeps the others' screens. */
export function linkTo(session: string): Link {
  const link = links.get(session) ?? new Link(session);
  links.delete(session);
  links.set(session, link);
  keepOnly(mostKept);
  return link;
}
