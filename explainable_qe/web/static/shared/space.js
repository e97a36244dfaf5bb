// On a Hugging Face Space the page is in a frame, whose parent holds the address and knows the visitor's GPU quota.

import { settings } from "./settings.js";

const PATIENCE = 2000; // ms for the parent to answer
const HEADERS_KEPT = 20_000; // ms. The token in them expires within minutes
const HANDSHAKE = "supports-zerogpu-headers";
let supported, latest;

const hub = () => (window.parent !== window && settings().hub ? new URL(settings().hub).origin : null);

export function tellParent(hash) {
  if (hub()) parent.postMessage({ hash }, hub());
}

const answered = (ask) =>
  new Promise((resolve) => {
    setTimeout(resolve, PATIENCE);
    ask(resolve);
  });

function handshake(resolve) {
  addEventListener("message", (event) => event.origin === hub() && event.data === HANDSHAKE && resolve(true));
  parent.postMessage(HANDSHAKE, hub());
}

function askForHeaders(resolve) {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = (event) => resolve(event.data);
  parent.postMessage("zerogpu-headers", hub(), [port2]);
}

// The headers by which ZeroGPU charges a request to the visitor. They are asked for as Gradio's own client does.
export async function quotaHeaders() {
  if (!(settings().zero_gpu && hub())) return {};
  supported ??= answered(handshake);
  if (!(await supported)) return {};
  if (!latest || Date.now() - latest.at > HEADERS_KEPT) latest = { at: Date.now(), headers: answered(askForHeaders) };
  return (await latest.headers) ?? {};
}
