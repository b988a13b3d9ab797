/** GitHub's endpoints for Copilot, in front of the scripted model. */
import { request as forward, type RequestListener } from "node:http";
import { json } from "node:stream/consumers";

export const COPILOT_MODEL = "scripted";

const MODEL = {
  id: COPILOT_MODEL,
  name: "Scripted",
  model_picker_enabled: true,
  policy: { state: "enabled" },
  billing: { is_premium: true, multiplier: 1 },
  supported_endpoints: ["/chat/completions"],
  capabilities: {
    family: "scripted",
    type: "chat",
    supports: { tool_calls: true, streaming: true },
    limits: { max_prompt_tokens: 64_000, max_output_tokens: 16_000, max_context_window_tokens: 128_000 },
  },
};

/** `api` gives the address that Copilot is told to send its prompts to. */
export const copilotService =
  (modelUrl: string, token: string, api: () => string, creditsPerRequest?: number): RequestListener =>
  (request, response) => {
    const send = (status: number, body: object) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    const { method, headers, url: path = "" } = request;
    if (headers.authorization?.endsWith("outage")) return send(503, { message: "Try later" });
    if (!headers.authorization?.endsWith(token)) return send(401, { message: "Bad credentials" });
    if (path.startsWith("/copilot_internal/user")) return send(200, { login: "owner", endpoints: { api: api() } });
    if (path === "/models") return send(200, { data: [MODEL] });
    if (path !== "/chat/completions") return send(404, { message: "Not Found" });
    return request.pipe(
      forward(`${modelUrl}/v1${path}`, { method, headers }, (answer) => {
        if (creditsPerRequest === undefined) return answer.pipe(response.writeHead(answer.statusCode!, answer.headers));
        const copilot_usage = { token_details: [], total_nano_aiu: creditsPerRequest * 1e9 };
        return void json(answer).then((body) => send(200, { ...(body as object), copilot_usage }));
      }),
    );
  };
