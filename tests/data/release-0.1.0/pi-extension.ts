// Written by `scrooge setup`, which will overwrite any change. `scrooge uninstall` removes it.
// The tools and the policy are Scrooge's own, so they follow its upgrades.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

const SCROOGE = "scrooge";
const BRIDGE = ["plugin", "bridge"];
const LIST_MS = 30_000;
const HOOK_MS = 3_000;
const BEFORE = ["read", "grep", "find", "bash", "write", "edit"];
const AFTER = ["read", "grep", "find", "bash"];

/** Runs Scrooge on one JSON input. Any failure gives {}, as a throw would block pi's own tools. */
function runOnce(args: string[], input: object, timeout: number): Promise<any> {
  return new Promise((resolve, reject) => {
    // The timer of spawn's own `timeout` outlives a failed start, and would keep pi from exiting.
    const signal = AbortSignal.timeout(timeout);
    const child = spawn(SCROOGE, args, { signal, stdio: ["pipe", "pipe", "ignore"] });
    let output = "";
    child.stdout.on("data", (data) => (output += data));
    child.on("error", reject).on("close", () => resolve(output));
    child.stdin.on("error", reject).end(JSON.stringify(input) + "\n");
  })
    .then((output) => JSON.parse(output as string))
    .catch(() => ({}));
}

/** One Scrooge process for the tool calls, started by the first and asked one at a time. */
class Bridge {
  private child?: ChildProcessWithoutNullStreams;
  private cwd = "";
  private onReply: (reply: { text?: string; error?: string }) => void = () => {};
  private queue: Promise<unknown> = Promise.resolve();

  ask(request: object, cwd: string, signal?: AbortSignal): Promise<string> {
    const answer = this.queue.then(() => this.send(request, cwd, signal));
    this.queue = answer.catch(() => {});
    return answer;
  }

  stop(error = "the call was cancelled"): void {
    this.child?.kill();
    this.child = undefined;
    this.onReply({ error });
  }

  private send(request: object, cwd: string, signal?: AbortSignal): Promise<string> {
    signal?.throwIfAborted();
    if (cwd !== this.cwd) this.stop();
    const child = this.child ?? this.start(cwd);
    const cancel = () => this.stop();
    signal?.addEventListener("abort", cancel);
    return new Promise<string>((resolve, reject) => {
      this.onReply = ({ text, error }) => (error ? reject(new Error(error)) : resolve(text ?? ""));
      child.stdin.write(JSON.stringify(request) + "\n");
    }).finally(() => signal?.removeEventListener("abort", cancel));
  }

  private start(cwd: string): ChildProcessWithoutNullStreams {
    const child = spawn(SCROOGE, BRIDGE, { cwd });
    let lastError = "";
    const fail = (cause: string) => {
      if (this.child === child) this.stop(`scrooge stopped (${cause}); run \`scrooge doctor\``);
    };
    createInterface({ input: child.stderr }).on("line", (line) => (lastError = line));
    createInterface({ input: child.stdout }).on("line", (line) => {
      if (this.child === child && line.startsWith("{")) this.onReply(JSON.parse(line));
    });
    child.on("error", (error) => fail(error.message)).on("close", () => fail(lastError));
    child.stdin.on("error", () => {}); // "close" follows, with the cause
    this.cwd = cwd;
    return (this.child = child);
  }
}

async function hook(name: string, ctx: ExtensionContext, call?: { toolName: string; input: object }) {
  const event = {
    host: "pi",
    hook_event_name: name,
    session_id: ctx.sessionManager.getSessionId(),
    cwd: ctx.cwd,
    tool_name: call?.toolName,
    tool_input: call?.input,
  };
  return (await runOnce(["agent-hook"], event, HOOK_MS)).hookSpecificOutput ?? {};
}

export default async function (pi: ExtensionAPI) {
  const { tools } = await runOnce(BRIDGE, {}, LIST_MS);
  if (!tools) return; // Scrooge was removed, and pi works as it did before

  const bridge = new Bridge();
  for (const { name, description, inputSchema } of tools) {
    pi.registerTool({
      name,
      label: name,
      description,
      parameters: inputSchema,
      async execute(_id, params, signal, _onUpdate, ctx) {
        const request = { tool: name, arguments: params, model: ctx.model?.id };
        const text = await bridge.ask(request, ctx.cwd, signal);
        return { content: [{ type: "text", text }], details: {} };
      },
    });
  }
  pi.on("session_shutdown", () => bridge.stop());

  let isOnboarded = false;
  pi.on("session_start", () => void (isOnboarded = false));
  pi.on("session_compact", () => void (isOnboarded = false));
  pi.on("before_agent_start", async (_event, ctx) => {
    const content = isOnboarded ? "" : (await hook("SessionStart", ctx)).additionalContext;
    if (!content) return;
    isOnboarded = true;
    return { message: { customType: "scrooge", content, display: false } };
  });

  // A `tool_call` handler cannot add context, so that waits for the call's result.
  const waiting = new Map<string, string>();
  pi.on("tool_call", async (event, ctx) => {
    if (!BEFORE.includes(event.toolName)) return;
    const reply = await hook("PreToolUse", ctx, event);
    if (reply.permissionDecision === "deny") {
      return { block: true, reason: reply.permissionDecisionReason };
    }
    if (reply.additionalContext) waiting.set(event.toolCallId, reply.additionalContext);
  });
  pi.on("tool_result", async (event, ctx) => {
    const isSeen = AFTER.includes(event.toolName) && !event.isError;
    const after = isSeen ? (await hook("PostToolUse", ctx, event)).additionalContext : "";
    const text = [waiting.get(event.toolCallId), after].filter(Boolean).join("\n");
    waiting.delete(event.toolCallId);
    if (!text) return;
    const { content, structuredContent } = event;
    return { content: [...content, { type: "text" as const, text }], structuredContent };
  });
}
