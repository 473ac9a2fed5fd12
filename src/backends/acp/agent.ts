import { setImmediate as nextTick } from "node:timers/promises";
import {
  type ClientConnection,
  type ContentBlock,
  type PromptRequest,
  PROTOCOL_VERSION,
  RequestError,
} from "@agentclientprotocol/sdk";
import { clip, type InputPart, Problem, waitAtMost } from "../../model/index.ts";
import { type Bridge, bridgeName, openBridge } from "../program/bridge.ts";
import type { Launcher, Meter, Pooled, Program, ProgramTurn } from "../program/index.ts";
import { type Client, connect } from "./connect.ts";
import { Listener } from "./listener.ts";
import { approvesItself, chooseModel, makeItAsk, type SessionState } from "./modes.ts";
import { sessionMeta } from "./programs.ts";
import { usageOf } from "./usage.ts";

/** How long an agent has to open a session, and after a cancel to save it. */
const patienceMs = { start: 120_000, cancel: 400 };
const keyRefused = /\b401\b|api[ _-]?key|unauthori[sz]ed|not logged in/i;

interface Setup {
  backend: string;
  model?: string;
  folder: string;
  launcher: Launcher;
  countsLastCall?: boolean;
}

/** One ACP program, with one thread's session in it. */
export class AcpAgent implements Pooled, Client {
  listener?: Listener;
  private readonly connection: ClientConnection;
  private bridge?: Bridge;
  private sessionId = "";
  private can = { seeImages: false, beSteered: false };
  /** Ends the running turn early: as a failure, or with nothing as a success. */
  private interrupt?: (problem?: Problem) => void;
  private trusted = true;

  constructor(
    private readonly program: Program,
    private readonly setup: Setup,
  ) {
    this.connection = connect(program, this);
  }

  get alive(): boolean {
    return this.program.alive && this.trusted;
  }

  async close(): Promise<void> {
    await Promise.all([this.program.close(), this.bridge?.close()]);
  }

  modeChanged(mode: string): void {
    if (!this.sessionId || !approvesItself(mode)) return;
    this.trusted = false;
    this.interrupt?.(new Problem((t) => t.program.approvesItself(this.setup.backend, mode)));
  }

  async run(turn: ProgramTurn): Promise<void> {
    const interrupted = new Promise<true>((resolve, reject) => {
      this.interrupt = (problem) => (problem ? reject(problem) : resolve(true));
      turn.signal.addEventListener("abort", () => reject(turn.signal.reason));
      turn.signal.throwIfAborted();
    });
    let detach: (() => Promise<void>) | undefined;
    const meter = turn.startMeter();
    const working = this.open(turn).then((prompt) => {
      detach = this.bridge?.attach(turn.bridged, {
        emit: (event) => turn.emit(event),
        endTurn: () => this.interrupt?.(),
      });
      return this.converse(turn, meter, prompt);
    });
    try {
      if (await Promise.race([interrupted, working])) await this.cancel(working);
    } catch (error) {
      if (turn.signal.aborted) await this.cancel(working);
      throw turn.signal.aborted ? error : await this.explain(error, turn);
    } finally {
      this.listener = this.interrupt = undefined;
      await detach?.();
      meter.countCall();
    }
  }

  /** Opens the thread's session unless it is open, and gives the turn's first prompt. */
  private async open(turn: ProgramTurn): Promise<InputPart[]> {
    if (this.sessionId) return turn.begin(this.sessionId, true);
    const { backend, model } = this.setup;
    const deadline = setTimeout(
      () => this.interrupt?.(new Problem((t) => t.program.silent(backend))),
      patienceMs.start,
    );
    try {
      const session = await this.openSession(turn);
      if (model) await chooseModel(this.connection.agent, session, model);
      await makeItAsk(backend, this.connection.agent, session);
      this.sessionId = session.sessionId;
      const prompt = turn.begin(session.sessionId, session.sessionId === turn.session);
      // The protocol has no place for standing instructions.
      return [{ type: "text", text: turn.request.instructions }, ...prompt];
    } finally {
      clearTimeout(deadline);
    }
  }

  private async openSession(turn: ProgramTurn): Promise<SessionState> {
    const { agent } = this.connection;
    const { agentCapabilities: able, _meta: extras } = await agent.request("initialize", {
      protocolVersion: PROTOCOL_VERSION,
      clientCapabilities: { elicitation: { form: {} } },
    });
    this.can = { seeImages: able?.promptCapabilities?.image === true, beSteered: Boolean(extras?.steering) };
    const bridge = (this.bridge = await openBridge(turn.request.tools));
    if (!this.program.alive) await bridge?.close();
    const headers = [{ name: "Authorization", value: `Bearer ${bridge?.token}` }];
    const mcpServers = bridge ? [{ type: "http", name: bridgeName, url: bridge.url, headers } as const] : [];
    const params = { cwd: this.setup.folder, mcpServers, _meta: sessionMeta };

    const sessionId = turn.session;
    const method = able?.sessionCapabilities?.resume ? "session/resume" : able?.loadSession && "session/load";
    if (sessionId && method) {
      try {
        return { ...(await agent.request(method, { ...params, sessionId })), sessionId };
      } catch (error) {
        // The session is gone, so a new one goes on from the transcript.
        if (!(error instanceof RequestError)) throw error;
      }
    }
    return agent.request("session/new", params);
  }

  private async converse(turn: ProgramTurn, meter: Meter, first: InputPart[]): Promise<void> {
    const { backend, folder, launcher, countsLastCall } = this.setup;
    const late: Promise<InputPart[]>[] = [];
    const steer = () => this.can.beSteered && late.push(this.steer(turn.steering()));
    await nextTick();
    this.listener = new Listener(turn, meter, { folder, sandboxed: launcher.sandboxed }, steer);

    for (let parts = [...first, ...turn.steering()]; parts.length > 0;) {
      const response = await this.connection.agent.request("session/prompt", this.promptOf(parts));
      // The SDK may settle a request before it has handled the updates that came just ahead of the answer.
      await nextTick();
      const usage = usageOf(response);
      if (usage) meter.report(usage, countsLastCall);
      if (!this.interrupt) return;
      if (response.stopReason === "refusal") throw new Problem((t) => t.program.refused(backend));
      if (response.stopReason.startsWith("max_")) throw new Problem((t) => t.program.cutOff(backend));
      parts = [...(await Promise.all(late.splice(0))).flat(), ...turn.steering()];
    }
  }

  /** Hands messages to the running prompt, and gives back those that must have a prompt of their own. */
  private async steer(parts: InputPart[]): Promise<InputPart[]> {
    if (parts.length === 0) return [];
    const params = { ...this.promptOf(parts), _meta: { steering: { idleBehavior: "promptRequired" } } };
    const asked = this.connection.agent.request<{ outcome: string }>("_session/steering", params);
    return (await asked.catch(() => undefined))?.outcome === "injected" ? [] : parts;
  }

  private promptOf(parts: InputPart[]): PromptRequest {
    const prompt = parts.map((part): ContentBlock => {
      if (part.type === "text") return part;
      if (this.can.seeImages) return { type: "image", mimeType: part.mediaType, data: part.base64 };
      return { type: "text", text: "[An image was left out, because this agent cannot be sent one.]" };
    });
    return { sessionId: this.sessionId, prompt };
  }

  /** The program is killed afterwards, which ends its commands whether or not it did. */
  private async cancel(working: Promise<void>): Promise<void> {
    this.interrupt = undefined;
    this.trusted = false;
    if (!this.listener) return;
    this.program.noteDescendants();
    await this.connection.agent.notify("session/cancel", { sessionId: this.sessionId }).catch(() => {});
    await waitAtMost(patienceMs.cancel, Promise.allSettled([working]));
  }

  private async explain(error: unknown, { request }: ProgramTurn): Promise<unknown> {
    const { backend, launcher } = this.setup;
    if (error instanceof Problem) return error;
    if (!(error instanceof RequestError)) return this.connection.signal.aborted ? this.program.death() : error;
    const detail = request.scrub([error.message, error.data && JSON.stringify(error.data)].filter(Boolean).join(" "));
    if (error.code === RequestError.authRequired().code || keyRefused.test(detail)) return launcher.loggedOut();
    return new Problem((t) => t.program.failed(backend, clip(detail, 500)));
  }
}
