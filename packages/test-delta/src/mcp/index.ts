// The MCP server, for a transport of your choice. `kit-test-delta mcp` serves it over stdio.
export { createServer } from "./server.js";
