// @ts-check
// Talks to `pmm mcp` through the official SDK, and prints what it learned as JSON.
//
//   node sdk.mjs PACKAGES TOOL ARGUMENTS_JSON
import { createRequire } from "node:module";

const [packages, name, input] = process.argv.slice(2);
const load = createRequire(`${packages}/`);
const { Client } = load("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = load("@modelcontextprotocol/sdk/client/stdio.js");

const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command: "pmm", args: ["mcp"] }));
await client.ping();
const { tools } = await client.listTools();
const result = await client.callTool({ name, arguments: JSON.parse(input) });
console.log(JSON.stringify({ server: client.getServerVersion(), tools, result }));
await client.close();
