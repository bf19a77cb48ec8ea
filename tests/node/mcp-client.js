// Lists a server's tools and calls each one. Reads {command, args, calls} and prints the results.
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const { command, args, calls } = JSON.parse(readFileSync(0, "utf8"));
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
const results = {};
for (const { name } of (await client.listTools()).tools) {
  results[name] = await client.callTool({ name, arguments: calls[name] ?? {} });
}
console.log(JSON.stringify({ instructions: client.getInstructions(), results }));
await client.close();
