// Requests to the server. A fault is an Error with the server's message; its `status` is 0 if there was no answer.

import { quotaHeaders } from "./space.js";

export const address = (path) => `${location.pathname.replace(/\/$/, "")}/qe${path}`;

const fault = (message, status) => Object.assign(new Error(message), { status });

function unreachable() {
  throw fault("The server cannot be reached.", 0);
}

async function send(method, path, body, { headers, signal } = {}) {
  const isFile = body instanceof Blob;
  const response = await fetch(address(path), {
    method,
    signal,
    headers: {
      "X-Explainable-QE": "1",
      ...(isFile ? {} : { "Content-Type": "application/json" }),
      ...headers,
      ...(await quotaHeaders()),
    },
    body: isFile || !body ? body : JSON.stringify(body, (_, value) => value?.toWellFormed?.() ?? value),
  }).catch(unreachable);
  if (response.ok) return response;
  const detail = (await response.json().catch(() => null))?.detail;
  // A field that was refused comes as a list of pydantic's complaints.
  const message = Array.isArray(detail) ? detail.map(({ msg }) => msg.replace("Value error, ", "")).join(" ") : detail;
  throw fault(message || `The server refused that (${response.status}).`, response.status);
}

export async function ask(method, path, body, options) {
  return (await send(method, path, body, options)).json().catch(unreachable);
}

// Calls `onframe` with each line of JSON as it arrives, up to the one that says `finished`.
export async function stream(path, body, signal, onframe) {
  const response = await send("POST", path, body, { signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value, done } = await reader.read().catch(unreachable);
    if (done || signal.aborted) unreachable();
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const frame of lines.map((line) => JSON.parse(line))) {
      onframe(frame);
      if (frame.finished) return;
    }
  }
}

export async function download(path) {
  const response = await send("GET", path);
  const href = URL.createObjectURL(await response.blob().catch(unreachable));
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
