// @ts-check
// Runs a command beside a scripted stand-in for the Messages API, in the fresh network namespace it was started in.
//
//   node model.mjs REQUESTS.jsonl COMMAND... < turns.json
//
// Each request that offers tools takes the first unused turn that fits it; any other request is answered "ok".
// Exits with the command's status, or 125 if a turn went unused.
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import { text as readText } from "node:stream/consumers";

/**
 * @typedef {object} Turn
 * @property {string} [text] What the model says.
 * @property {{name: string, input: object}[]} [tools] The tools it calls.
 * @property {"main" | "sub"} [agent] Whose request this answers; the main agent's by default.
 * @property {string} [when] Text that must occur in the request's JSON.
 * @property {number} [tokens] The size of the context, as reported to the client.
 * @property {number} [status] An HTTP error to answer with instead.
 */

/** @type {(response: http.ServerResponse, status: number, value: object) => void} */
const sendJson = (response, status, value) => {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
};

/** @type {(response: http.ServerResponse, request: {model: string, stream?: boolean}, turn: Turn) => void} */
const sendTurn = (response, request, turn) => {
  if (turn.status) return sendJson(response, turn.status, { type: "error", error: { type: "api_error", message: "" } });
  const id = Math.random().toString(36).slice(2);
  const calls = (turn.tools ?? []).map((call, i) => ({ type: "tool_use", id: `toolu_${id}${i}`, ...call }));
  const content = [...(turn.text ? [{ type: "text", text: turn.text }] : []), ...calls];
  const end = { stop_reason: calls.length ? "tool_use" : "end_turn", stop_sequence: null };
  const usage = { input_tokens: turn.tokens ?? 100, output_tokens: 10 };
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: request.model, usage };
  if (!request.stream) return sendJson(response, 200, { ...message, ...end, content });

  /** @type {(type: string, data?: object) => void} */
  const emit = (type, data) => void response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { "content-type": "text/event-stream" });
  emit("message_start", { message: { ...message, content: [], stop_reason: null } });
  content.forEach((block, index) => {
    const [empty, delta] =
      "input" in block
        ? [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }]
        : [{ text: "" }, { type: "text_delta", text: block.text }];
    emit("content_block_start", { index, content_block: { ...block, ...empty } });
    emit("content_block_delta", { index, delta });
    emit("content_block_stop", { index });
  });
  emit("message_delta", { delta: end, usage });
  emit("message_stop");
  response.end();
};

if (Object.keys(os.networkInterfaces()).length) throw new Error("not in a fresh network namespace");
execFileSync("ip", ["link", "set", "lo", "up"]);

const [log, program, ...args] = process.argv.slice(2);
/** @type {Set<Turn>} */
const unused = new Set(JSON.parse(await readText(process.stdin)));

const server = http.createServer(async (request, response) => {
  const raw = await readText(request);
  if (request.url?.split("?")[0] !== "/v1/messages") return sendJson(response, 404, {});
  const body = JSON.parse(raw);
  const agent = request.headers["x-claude-code-agent-id"] ? "sub" : "main";
  const turn = [...unused].find((t) => body.tools?.length && (t.agent ?? "main") === agent && raw.includes(t.when ?? ""));
  if (turn) unused.delete(turn);
  fs.appendFileSync(log, `${JSON.stringify({ agent, body })}\n`);
  sendTurn(response, body, turn ?? { text: "ok" });
});

// The namespace is new, so the port is free.
server.listen(8080, "127.0.0.1", () => {
  const env = { ...process.env, ANTHROPIC_BASE_URL: "http://127.0.0.1:8080", ANTHROPIC_API_KEY: "dummy-key" };
  spawn(program, args, { env, stdio: ["ignore", "inherit", "inherit"], timeout: 240_000 }).on("exit", (status) => {
    if (unused.size) console.error("turns never used:", JSON.stringify([...unused]));
    process.exit(status === 0 && unused.size ? 125 : (status ?? 124));
  });
});
